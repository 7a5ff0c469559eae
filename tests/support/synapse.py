"""A real Synapse on loopback, one for each test process, and matrix-nio as its users.

It keeps its default limit on messages. An account is exempt unless it is made `limited`.
"""

import atexit
import hmac
import json
import logging
import os
import subprocess
import time
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from urllib.request import ProxyHandler, Request, build_opener

import nio
from twisted.internet import reactor
from twisted.internet.task import deferLater

from linbound.matrix.homeserver import Homeserver
from tests.support.asyncio_thread import from_asyncio
from tests.support.daemons import free_tcp_port, require_tool

PASSWORD = "correct horse ünïcode"
_SECRET = "for tests only"
_START_SECONDS = 60
_UNLIMITED = {"per_second": 10000, "burst_count": 10000}
# Synapse ends when its standard input does, so it cannot outlive a test process that is killed.
_WATCHDOG = '"$0" -c "$1/homeserver.yaml" & read -r _; kill -9 $!; wait; rm -r "$1"'

logging.getLogger("nio").addHandler(logging.NullHandler())


def _settings(folder, port):
    listener = {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http"}
    return {
        "server_name": "localhost",
        "listeners": [listener | {"resources": [{"names": ["client"]}]}],
        "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
        "media_store_path": f"{folder}/media",
        "signing_key": "ed25519 a_test " + "A" * 43,
        "macaroon_secret_key": _SECRET,
        "registration_shared_secret": _SECRET,
        "bcrypt_rounds": 4,
        # With these it contacts nobody.
        "trusted_key_servers": [],
        "federation_domain_whitelist": [],
        "ip_range_blacklist": ["0.0.0.0/0", "::/0"],
        "report_stats": False,
        "rc_login": dict.fromkeys(["address", "account", "failed_attempts"], _UNLIMITED),
    }


class Synapse:
    """Its own methods block, briefly."""

    def __init__(self, **settings):
        program = require_tool("synapse_homeserver")
        folder, port = Path(mkdtemp(prefix="synapse-")), free_tcp_port()
        (folder / "homeserver.yaml").write_text(json.dumps(_settings(folder, port) | settings))
        self.url, self.log = f"http://127.0.0.1:{port}", folder / "log"
        self._opener = build_opener(ProxyHandler({}))
        self._numbers = count()
        with self.log.open("w") as log:
            process = subprocess.Popen(
                ["sh", "-c", _WATCHDOG, program, folder],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=folder,
                env={"PATH": os.environ["PATH"]},
            )
        self._process = process
        atexit.register(self.stop)
        self._admin = None
        deadline = time.monotonic() + _START_SECONDS
        while self._admin is None:
            try:
                self._admin = self._register("admin", admin=True)["access_token"]
            except OSError:
                assert time.monotonic() < deadline, self.log.read_text()
                time.sleep(0.1)

    def stop(self):
        self._process.stdin.close()
        self._process.wait()

    def account(self, name, limited=False):
        """Register a new user. Returns its `user_id`, `access_token` and `device_id`."""
        account = self._register(f"{name.lower()}{next(self._numbers)}", displayname=name)
        if not limited:
            self._administer(f"users/{account['user_id']}/override_ratelimit", {})
        return account

    def _register(self, user, admin=False, **more):
        nonce = self._administer("register")["nonce"]
        signed = "\0".join([nonce, user, PASSWORD, "admin" if admin else "notadmin"])
        mac = hmac.new(_SECRET.encode(), signed.encode(), "sha1").hexdigest()
        fields = {"nonce": nonce, "username": user, "password": PASSWORD, "admin": admin}
        return self._administer("register", fields | more | {"mac": mac})

    def _administer(self, path, body=None):
        headers = {"Authorization": f"Bearer {self._admin}"} if self._admin else {}
        data = None if body is None else json.dumps(body).encode()
        request = Request(f"{self.url}/_synapse/admin/v1/{path}", data, headers)
        with self._opener.open(request, timeout=30) as response:
            return json.load(response)


@cache
def synapse():
    return Synapse()


async def eventually(ask, seconds=40):
    """Await `ask()` again and again until its answer is true."""
    deadline = reactor.seconds() + seconds
    while not (answer := await ask()):
        assert reactor.seconds() < deadline, "it never happened"
        await deferLater(reactor, 0.02)
    return answer


class Person:
    """A new account, used through matrix-nio."""

    def __init__(self, test, name, limited=False):
        account = synapse().account(name, limited)
        self.id, self.token = account["user_id"], account["access_token"]
        self.nio = nio.AsyncClient(synapse().url)
        self.nio.restore_login(self.id, account["device_id"], self.token)
        test.addCleanup(lambda: from_asyncio(self.nio.close()))

    async def attempt(self, method, *arguments, **options):
        """Call a method of nio's client, and return its response."""
        return await from_asyncio(getattr(self.nio, method)(*arguments, **options))

    async def do(self, method, *arguments, **options):
        response = await self.attempt(method, *arguments, **options)
        assert not isinstance(response, nio.ErrorResponse), response
        return response

    async def open_room(self, bot, *others, **options):
        """Make a room for some people, and wait for the bot's greeting."""
        guests = [each.id for each in (*others, bot)]
        room = (await self.do("room_create", invite=guests, **options)).room_id
        for other in others:
            await other.do("join", room)
        await self.hears(room, bot, "")
        return room

    async def request(self, method, *path, **options):
        """Make a request that nio has no method for."""
        homeserver = Homeserver(reactor, synapse().url, self.token)
        try:
            return await homeserver.request(method, *path, **options)
        finally:
            await homeserver.close()

    async def upgrade(self, room):
        """Replace a room, and return the new one's ID."""
        answer = await self.request("POST", "rooms", room, "upgrade", body={"new_version": "12"})
        return answer["replacement_room"]

    async def act(self, room, verb, **fields):
        content = {"verb": verb, **fields}
        return (await self.do("room_send", room, "m.room.game.action", content)).event_id

    async def say(self, room, text, **more):
        content = {"msgtype": "m.text", "body": text, **more}
        return (await self.do("room_send", room, "m.room.message", content)).event_id

    async def history(self, room, sender, kind, limit=100):
        """One sender's events of one type, newest first."""
        wanted = {"senders": [sender.id], "types": [kind]}
        page = await self.do("room_messages", room, limit=limit, message_filter=wanted)
        return [event.source for event in page.chunk]

    async def sees(self, room, bot, condition=bool):
        """Wait until the newest visible state meets a condition, and return it."""

        async def newest():
            events = await self.history(room, bot, "m.room.game", limit=1)
            states = [event["content"]["visible_state"] for event in events]
            return next(filter(condition, states), None)

        return await eventually(newest)

    async def hears(self, room, bot, text):
        """Wait for a message that holds some text, and return its content."""

        async def found():
            contents = [each["content"] for each in await self.history(room, bot, "m.room.message")]
            return next((each for each in contents if text in each["body"]), None)

        return await eventually(found)
