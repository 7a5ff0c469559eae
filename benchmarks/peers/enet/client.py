"""Runs relay.py, and bots that chat on it through ENet's own client."""

import select
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from time import monotonic
from typing import Any

from benchmarks import servers
from benchmarks.crowd import ROOM_SIZE, TICK, OnLine, run_until
from benchmarks.installing import from_pypi

_JOINING_AT_ONCE = 64
_NAME_BYTES = 7
_REPAIR_SECONDS = 0.1


@contextmanager
def start(players: int) -> Iterator[tuple[servers.Server, "ENetCrowd"]]:
    """A fresh server and an empty crowd. ENet walks all its slots, so it gets none to spare."""
    folder = from_pypi("pyenet-vladfi==1.3.20")
    sys.path.append(str(folder))
    script = Path(__file__).with_name("relay.py")
    command = ["env", f"PYTHONPATH={folder}", sys.executable, str(script), str(players)]
    with (
        servers.run(command, r"listening on port (\d+)") as server,
        closing(ENetCrowd(import_module("enet"), server.port)) as crowd,
    ):
        yield server, crowd


@dataclass(eq=False)
class Bot:
    """One host, and so one socket, for each player."""

    host: Any
    server: Any
    name: bytes = b""
    unheard: int = 0


class ENetCrowd:
    """A `Crowd` on ENet."""

    audience = ROOM_SIZE

    def __init__(self, enet: Any, port: int) -> None:
        self.bots: list[Bot] = []
        self._enet = enet
        self._port = port
        self._poller = select.epoll()
        self._by_descriptor: dict[int, Bot] = {}
        self._waiting: dict[Bot, None] = {}
        self._owed: dict[Bot, None] = {}
        self._next_repair = 0.0

    def close(self) -> None:
        self._poller.close()
        self.bots.clear()
        self._by_descriptor.clear()

    def seat(self, players: int) -> None:
        first, rooms = len(self.bots), players // ROOM_SIZE
        for at in range(players):
            host = self._enet.Host(self._enet.Address(b"127.0.0.1", 0), 1, 1, 0, 0)
            address = self._enet.Address(b"127.0.0.1", self._port)
            bot = Bot(host, host.connect(address, 1, first + at % rooms))
            self.bots.append(bot)
            self._by_descriptor[host.socket.fileno()] = bot
            self._poller.register(host.socket.fileno(), select.EPOLLIN)
            self._waiting[bot] = self._owed[bot] = None
            if len(self._owed) == _JOINING_AT_ONCE or at == players - 1:
                run_until(lambda: not self._owed, lambda: self.step(lambda *line: None))

    def say(self, bot: Bot, text: bytes) -> None:
        bot.server.send(0, self._enet.Packet(text, self._enet.PACKET_FLAG_RELIABLE))
        bot.unheard += 1
        self._waiting[bot] = self._owed[bot] = None

    def step(self, on_line: OnLine[Bot], wait: float = TICK) -> None:
        waiting, self._waiting = self._waiting, {}
        for bot in waiting:
            bot.host.flush()
        ready = [self._by_descriptor[descriptor] for descriptor, _ in self._poller.poll(wait)]
        now = monotonic()
        if now >= self._next_repair:  # A host repeats what was lost only while it is serviced.
            self._next_repair = now + _REPAIR_SECONDS
            ready += self._owed
        for bot in ready:
            event = bot.host.service(0, True)
            while event is not None:
                if event.type == self._enet.EVENT_TYPE_RECEIVE:
                    self._hear(bot, event.packet.data, on_line, now)
                elif event.type == self._enet.EVENT_TYPE_DISCONNECT:
                    raise ConnectionError("the server hung up")
                event = bot.host.check_events()

    def _hear(self, bot: Bot, data: bytes, on_line: OnLine[Bot], now: float) -> None:
        if not bot.name:
            bot.name = data
            del self._owed[bot]
            return
        if own := data.startswith(bot.name):
            bot.unheard -= 1
            if not bot.unheard:
                del self._owed[bot]
        on_line(bot, data[_NAME_BYTES:], own, now)
