"""Matrix users who invite the bot, play Four in a Row with it and leave."""

import json
from collections import Counter
from itertools import count
from random import Random
from time import time
from typing import Any

from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.task import deferLater
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Site

from benchmarks.trials.routes import HOST, PATIENCE
from linbound.matrix.events import GAME, MEMBER, MESSAGE

_BOT = "@bot:localhost"
_PAUSE_SECONDS = 0.1, 0.5


class StandInHomeserver(Resource):
    """As much of one as the bot needs. It keeps nothing that it has delivered."""

    isLeaf = True

    def __init__(self, reactor: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.deeds: dict[str, DeferredQueue[tuple[str, Any]]] = {}
        """What the bot does in each room that is in use: `join`, `leave` or an event's type."""
        self._reactor = reactor
        self._news: dict[str, dict[str, Any]] = {}
        self._syncs: list[Any] = []
        self._numbers = count()
        site = Site(self, timeout=None)
        self.port = reactor.listenTCP(0, site, interface=HOST)
        self.url = f"http://{HOST}:{self.port.getHost().port}"

    def post(self, room: str, sender: str, kind: str, about: str = "", **content: str) -> None:
        """Have the bot told of an event. That of a member is `about` a user."""
        event = {"type": kind, "sender": sender, "content": content, "state_key": about or None}
        stamp = {"event_id": f"${next(self._numbers)}", "origin_server_ts": round(time() * 1000)}
        section, part = ("invite", "invite_state") if about == _BOT else ("join", "timeline")
        news = self._news.setdefault(section, {}).setdefault(room, {part: {"events": []}})
        news[part]["events"].append(event | stamp)
        self._reactor.callLater(0, self._answer_syncs)

    def render(self, request: Any) -> Any:
        match [each.decode() for each in request.postpath[3:]]:
            case ["sync"]:
                self._hold_sync(request)
                return NOT_DONE_YET
            case ["join", room]:
                self.deeds[room].put(("join", None))
                return json.dumps({"room_id": room}).encode()
            case ["rooms", room, "leave" as deed] | ["rooms", room, "send" | "state", deed, *_]:
                if room in self.deeds:
                    self.deeds[room].put((deed, json.load(request.content)))
        return json.dumps({"user_id": _BOT, "event_id": "$sent", "chunk": []}).encode()

    def _hold_sync(self, request: Any) -> None:
        seconds = 0 if self._news else int(request.args[b"timeout"][0]) / 1000
        timer = self._reactor.callLater(seconds, self._answer_syncs)
        self._syncs.append(request)

        def forget(_: object) -> None:
            self._syncs.remove(request)
            if timer.active():
                timer.cancel()

        request.notifyFinish().addBoth(forget)

    def _answer_syncs(self) -> None:
        for request in self._syncs[:]:
            answer, self._news = {"next_batch": f"s{next(self._numbers)}", "rooms": self._news}, {}
            request.write(json.dumps(answer).encode())
            request.finish()


class MatrixPlayers:
    """Each game has a new room and new users. A step that the bot does not answer raises."""

    def __init__(self, reactor: Any, homeserver: StandInHomeserver, visits: Counter[str]) -> None:
        self._reactor = reactor
        self._homeserver = homeserver
        self._visits = visits
        self._random = Random()
        self._numbers = count()

    async def visit(self) -> None:
        number, post = next(self._numbers), self._homeserver.post
        room = f"!room{number}:localhost"
        users = ann, bob = f"@ann{number}:localhost", f"@bob{number}:localhost"
        self._homeserver.deeds[room] = DeferredQueue()
        try:
            post(room, ann, MEMBER, _BOT, membership="invite")
            await self._bot_does(room, "join")
            for user in users:
                post(room, user, MEMBER, user, membership="join")
            await self._bot_does(room, MESSAGE)
            await self._say(room, ann, "!start four")
            await self._say(room, bob, "!join")
            await self._play(room)
            for user in users:
                post(room, user, MEMBER, user, membership="leave")
            await self._bot_does(room, "leave")
            self._visits["matrix"] += 1
        finally:
            del self._homeserver.deeds[room]

    async def _play(self, room: str) -> None:
        for discs in count():
            board: Any = None
            while not board or sum(map(len, board["columns"])) < discs:
                board = (await self._bot_does(room, GAME)).get("visible_state")
            free = [at for at, column in enumerate(board["columns"], 1) if len(column) < 6]
            if board["winner"] is not None or not free:
                return
            mover = board["players"][board["turn"]]
            await self._say(room, mover, f"!drop {self._random.choice(free)}")

    async def _say(self, room: str, user: str, text: str) -> None:
        await deferLater(self._reactor, self._random.uniform(*_PAUSE_SECONDS))
        self._homeserver.post(room, user, MESSAGE, msgtype="m.text", body=text)

    async def _bot_does(self, room: str, wanted: str) -> Any:
        while True:
            waiting: Deferred[tuple[str, Any]] = self._homeserver.deeds[room].get()
            deed, content = await waiting.addTimeout(PATIENCE, self._reactor)
            if deed == wanted:
                return content
