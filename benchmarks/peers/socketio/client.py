"""Runs relay.py, and bots that chat on it as Socket.IO's own client would on a WebSocket."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import servers
from benchmarks.crowd import ROOM_SIZE, TICK, OnLine
from benchmarks.installing import from_pypi
from benchmarks.peers.websocket import TEXT, WebSocket, WebSocketCrowd

_PACKAGES = "python-socketio==5.20.1", "aiohttp==3.14.5", "uvloop==0.24.0"
_PING, _PONG, _CONNECT, _CHAT, _END = b"2", b"3", b"40", b'42["chat","', b'"]'


@contextmanager
def start() -> Iterator[tuple[servers.Server, "SocketIOCrowd"]]:
    """A fresh server, and a crowd with no bots yet."""
    script = Path(__file__).with_name("relay.py")
    command = ["env", f"PYTHONPATH={from_pypi(*_PACKAGES)}", sys.executable, str(script)]
    with (
        servers.run(command, r"listening on port (\d+)") as server,
        SocketIOCrowd(server.port) as crowd,
    ):
        yield server, crowd


class Bot(WebSocket):
    """One seat in a room."""

    def __init__(self, port: int, name: str, room: str) -> None:
        super().__init__(port, "/socket.io/?EIO=4&transport=websocket", None)
        self.own_prefix = _CHAT + name.encode() + b'"'
        self.wait()
        self.queue(_CONNECT + json.dumps({"name": name, "room": room}).encode(), TEXT)
        self.flush()
        if not (answer := self.wait()[0]).startswith(_CONNECT):
            raise ConnectionError(f"the server refused: {answer!r}")


class SocketIOCrowd(WebSocketCrowd[Bot]):
    """A `Crowd` for relay.py."""

    def __init__(self, port: int) -> None:
        super().__init__()
        self._port = port

    def seat(self, players: int) -> None:
        first, rooms = len(self.bots), players // ROOM_SIZE
        for at in range(players):
            self._add(Bot(self._port, f"bot{first + at}", f"room{first + at % rooms}"))
            self.step(lambda *line: None, wait=0)  # Answers pings.

    def say(self, bot: Bot, text: bytes) -> None:
        bot.queue(_CHAT + text + _END, TEXT)
        self._waiting[bot] = None

    def step(self, on_line: OnLine[Bot], wait: float = TICK) -> None:
        for bot, messages, now in self._exchange(wait):
            for message in messages:
                if message.startswith(_CHAT):
                    text = message[message.rindex(b',"') + 2 : -len(_END)]
                    on_line(bot, text, message.startswith(bot.own_prefix), now)
                elif message == _PING:
                    bot.queue(_PONG, TEXT)
                else:
                    raise RuntimeError(f"the server refused: {message!r}")
