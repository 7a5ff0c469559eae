"""Bots that join relay.mjs and chat, as Colyseus's own client would."""

import json
import ssl
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from typing import Any

from benchmarks.crowd import PATIENCE, ROOM_SIZE, TICK, OnLine
from benchmarks.peers.websocket import WebSocket, WebSocketCrowd

_JOIN_ROOM = b"\x0a"
# ROOM_DATA, then the message's type. That and what follows are MessagePack.
_CHAT = b"\x0d\xa4chat"
_PAIR, _SHORT_STRING, _STRING = 0x92, 0xA0, 0xD9
_NAME_AT = len(_CHAT) + 2


class Bot(WebSocket):
    """One seat in a room."""

    def __init__(self, port: int, path: str, trust: ssl.SSLContext | None, name: str) -> None:
        super().__init__(port, path, trust)
        self.own_prefix = _CHAT + bytes((_PAIR, _SHORT_STRING | len(name))) + name.encode()
        messages = self.wait()
        if not messages[0].startswith(_JOIN_ROOM):
            raise ConnectionError(f"the server refused: {messages[0]!r}")
        self.queue(_JOIN_ROOM)
        self.flush()


class ColyseusCrowd(WebSocketCrowd[Bot]):
    """A `Crowd` for relay.mjs."""

    def __init__(self, port: int, trust: ssl.SSLContext | None) -> None:
        super().__init__()
        self._port = port
        self._trust = trust

    def seat(self, players: int) -> None:
        rooms = players // ROOM_SIZE
        with closing(self._matchmaker()) as matchmaker:
            ids = [self._join(matchmaker, "create/chat") for _ in range(rooms)]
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

    def _matchmaker(self) -> HTTPConnection:
        if self._trust:
            return HTTPSConnection("127.0.0.1", self._port, timeout=PATIENCE, context=self._trust)
        return HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)

    def _join(self, matchmaker: HTTPConnection, route: str) -> str:
        """Add a bot, and return the ID of its room."""
        name = f"bot{len(self.bots)}"
        options = json.dumps({"name": name}).encode()
        matchmaker.request(
            "POST", f"/matchmake/{route}", options, {"Content-Type": "application/json"}
        )
        seat: dict[str, Any] = json.load(matchmaker.getresponse())
        if "sessionId" not in seat:
            raise RuntimeError(f"the server refused: {seat}")
        room = seat.get("room", seat)  # Only 0.16 nests it.
        path = f"/{room['processId']}/{room['roomId']}?sessionId={seat['sessionId']}"
        self._add(Bot(self._port, path, self._trust, name))
        # The server drops bots that leave its pings unanswered while the others join.
        self.step(lambda *line: None, wait=0)
        return str(room["roomId"])
