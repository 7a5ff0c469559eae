"""What each release stored opens whole.

Each format has a numbered folder. `state.zip` is a state folder and `backup.zip` a backup of it,
both written by that release, which `write.py` drove. `contents.json` holds the secrets that open
them, and what the release itself showed of them. A later format adds a folder, and changes none.
"""

import json
import shutil
import time
from dataclasses import asdict
from pathlib import Path

from twisted.internet import reactor
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Site

from linbound.client import Refusal, Trust
from linbound.wire.match_events import Shot
from tests.ops.admin.support import PASSWORD, HostTestCase
from tests.support.daemons import connect_client, scratch_folder
from tests.support.waiting import until

FORMATS = sorted(path.parent for path in Path(__file__).resolve().parent.glob("*/contents.json"))


def as_json(answer):
    return json.loads(json.dumps(answer, default=asdict))


def like(found, expected):
    """What was found, without the fields that have been added since."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: like(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(like, found, expected))
    return found


class ReturningHomeserver(Resource):
    """Stands in for the homeserver of a saved game, whose player has made one more move."""

    isLeaf = True

    def __init__(self, test, game):
        super().__init__()
        self._game, self.shown = game, []
        port = reactor.listenTCP(0, Site(self, timeout=None), interface="127.0.0.1")
        test.addCleanup(port.stopListening)
        self.url = f"http://127.0.0.1:{port.getHost().port}"

    def render_GET(self, request):
        game = self._game
        if request.path.endswith(b"/whoami"):
            return json.dumps({"user_id": game["bot"]}).encode()
        if request.args.get(b"since") != [game["position"].encode()]:
            return NOT_DONE_YET
        move = {
            "type": "m.room.game.action",
            "event_id": "$move",
            "sender": game["player"],
            "origin_server_ts": round(time.time() * 1000),
            "content": game["action"],
        }
        rooms = {"join": {game["room"]: {"timeline": {"events": [move]}}}}
        return json.dumps({"next_batch": "later", "rooms": rooms}).encode()

    def render_PUT(self, request):
        if b"/state/m.room.game/" in request.path:
            self.shown.append(json.load(request.content)["visible_state"])
        return b"{}"


class Opening:
    """The tests of one format, whose folder is `source`."""

    maxDiff = None

    def setUp(self):
        super().setUp()
        self.contents = json.loads((self.source / "contents.json").read_text("utf-8"))
        # Tickets, bans and records expire by this clock. The certificate is renewed by another.
        self.patch(time, "time", lambda: self.contents["now"])

    async def test_state_folder(self):
        shutil.unpack_archive(self.source / "state.zip", self.folder)
        await self.check_everything()

    async def test_backup(self):
        await self.shell("restore", self.source / "backup.zip")
        await self.check_everything()

    async def check_everything(self):
        game, token = self.contents["matrix"], scratch_folder(self) / "token"
        homeserver = ReturningHomeserver(self, game)
        token.write_text("token")
        settings = "enabled=yes", f"homeserver={homeserver.url}", f"access_token_file={token}"
        self.start(*(f"matrix.{each}" for each in settings))

        await self.check_commands()
        clients = await self.log_in_by_tickets()
        await self.check_requests(clients)
        await self.check_replays(clients)
        await self.check_passwords()
        await self.check_invitation_code()
        await until(
            lambda: game["after"] in [like(each, game["after"]) for each in homeserver.shown]
        )

    def connect(self):
        """A client that has pinned the server's key."""
        trust = Trust(fingerprint=self.contents["fingerprint"])
        return connect_client(self, self.port, trust=trust)

    async def check_commands(self):
        for command in self.contents["commands"]:
            output = await self.admin(*command["arguments"])
            self.assertEqual(command | {"output": like(output, command["output"])}, command)

    async def log_in_by_tickets(self):
        clients = {}
        for login, ticket in self.contents["tickets"].items():
            client = clients[login] = await self.connect()
            await client.log_in_by_ticket(login, ticket)
            self.assertEqual(client.login, login)
        return clients

    async def check_requests(self, clients):
        for request in self.contents["requests"]:
            method, *arguments = request["call"]
            answer = as_json(await getattr(clients[request["login"]], method)(*arguments))
            self.assertEqual(request | {"answer": like(answer, request["answer"])}, request)

    async def check_replays(self, clients):
        for stored in self.contents["replays"]:
            replay = await clients[stored["login"]].fetch_replay(stored["match"])
            shots = [each.event for each in replay.moments if isinstance(each.event, Shot)]
            self.assertEqual(len(replay.moments), stored["moments"])
            self.assertEqual(
                [f"{shot.sender} {shot.power} {shot.angle}" for shot in shots], stored["shots"]
            )

    async def check_passwords(self):
        for login, password in self.contents["passwords"].items():
            client = await self.connect()
            await client.log_in(login, password)
            self.assertEqual(client.login, login)
        for login, password in self.contents["banned"].items():
            with self.assertRaisesRegex(Refusal, "banned"):
                await (await self.connect()).log_in(login, password)

    async def check_invitation_code(self):
        await self.daemon.stopService()
        self.start("community.registration=invitation")
        client = await self.connect()
        await client.register("Newcomer", PASSWORD, self.contents["invitation_code"])
        await client.log_in("Newcomer", PASSWORD)
        self.assertEqual(client.login, "Newcomer")


for _folder in FORMATS:
    _name = f"Format{_folder.name}Tests"
    globals()[_name] = type(_name, (Opening, HostTestCase), {"source": _folder})
