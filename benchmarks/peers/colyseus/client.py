"""Bots that join the rooms of rooms.mjs, as Colyseus's own client would."""

import json
import ssl
from contextlib import closing
from http.client import HTTPSConnection
from typing import Any

from benchmarks.crowd import PATIENCE, ROOM_SIZE, TICK, OnLine
from benchmarks.matches import OnView
from benchmarks.peers.websocket import WebSocket, WebSocketCrowd

_JOIN_ROOM, _STATE, _PATCH = b"\x0a", b"\x0e", b"\x0f"
# ROOM_DATA, then the message's type. That and what follows are MessagePack.
_CHAT, _STEER = b"\x0d\xa4chat", b"\x0d\xa5steer"
_PAIR, _SHORT_STRING, _STRING, _UINT32 = 0x92, 0xA0, 0xD9, 0xCE
_NAME_AT = len(_CHAT) + 2


class Bot(WebSocket):
    """One seat in a room."""

    def __init__(self, port: int, path: str, trust: ssl.SSLContext, name: str) -> None:
        super().__init__(port, path, trust)
        self.own_prefix = _CHAT + bytes((_PAIR, _SHORT_STRING | len(name))) + name.encode()
        messages = self.wait()
        if not messages[0].startswith(_JOIN_ROOM):
            raise ConnectionError(f"the server refused: {messages[0]!r}")
        self.queue(_JOIN_ROOM)
        self.flush()


class ColyseusCrowd(WebSocketCrowd[Bot]):
    """A `Crowd` in chat rooms, and `Runners` in arenas."""

    def __init__(self, port: int, trust: ssl.SSLContext, room: str) -> None:
        super().__init__()
        self._room = room
        self._port = port
        self._trust = trust

    def seat(self, players: int) -> None:
        rooms = players // ROOM_SIZE
        matchmaker = HTTPSConnection("127.0.0.1", self._port, timeout=PATIENCE, context=self._trust)
        with closing(matchmaker):
            ids = [self._join(matchmaker, f"create/{self._room}") for _ in range(rooms)]
            for room_id in ids * (ROOM_SIZE - 1):
                self._join(matchmaker, f"joinById/{room_id}")

    def say(self, bot: Bot, text: bytes) -> None:
        bot.queue(_CHAT + bytes((_STRING, len(text))) + text)
        self._waiting[bot] = None

    def step(self, on_line: OnLine[Bot], wait: float = TICK) -> None:
        for bot, messages, now in self._exchange(wait):
            for message in messages:
                if not message.startswith(_CHAT):
                    raise RuntimeError(f"the server refused: {message!r}")
                name_ends = _NAME_AT + message[_NAME_AT - 1] - _SHORT_STRING
                on_line(bot, message[name_ends + 2 :], message.startswith(bot.own_prefix), now)

    def steer(self, bot: Bot, heading: int, number: int) -> bytes:
        bot.queue(_STEER + bytes((_PAIR, heading, _UINT32)) + number.to_bytes(4))
        self._waiting[bot] = None
        return number.to_bytes(4, "little")

    def watch(self, on_view: OnView[Bot], wait: float = TICK) -> None:
        for bot, messages, now in self._exchange(wait):
            for message in messages:
                if message.startswith(_PATCH):
                    on_view(bot, message, now)
                elif not message.startswith(_STATE):
                    raise RuntimeError(f"the server refused: {message!r}")

    def _join(self, matchmaker: HTTPSConnection, route: str) -> str:
        """Add a bot, and return the ID of its room."""
        name = f"bot{len(self.bots)}"
        options = json.dumps({"name": name}).encode()
        matchmaker.request(
            "POST", f"/matchmake/{route}", options, {"Content-Type": "application/json"}
        )
        seat: dict[str, Any] = json.load(matchmaker.getresponse())
        if "sessionId" not in seat:
            raise RuntimeError(f"the server refused: {seat}")
        path = f"/{seat['processId']}/{seat['roomId']}?sessionId={seat['sessionId']}"
        self._add(Bot(self._port, path, self._trust, name))
        # The server drops bots that leave its pings unanswered while the others join.
        self.watch(lambda *view: None, wait=0)
        return str(seat["roomId"])
