"""Many light clients in one loop, on the same codec and channel as the server."""

import select
import socket
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from math import inf
from time import monotonic
from typing import Protocol, Self

from benchmarks.crowd import PATIENCE, ROOM_SIZE, TICK, OnLine, run_until
from benchmarks.servers import Server
from linbound.client.greeting import HELLO
from linbound.wire.channel import Channel
from linbound.wire.codes import PROTOCOL_VERSION, Code, Status
from linbound.wire.envelope import Message, RawMessage, decode_datagram, encode_payload, join_fields

_LOGINS_AT_ONCE = 200
_PING = encode_payload(Code.PING, bytes(16))
_FAILURES = frozenset({*Status, Code.CLOSED}) - {Status.DONE}


class Wire(Protocol):
    """A client's end of a carrier. It blocks until `setblocking(False)`."""

    def send(self, datagram: bytes, /) -> object: ...
    def recv(self, size: int, /) -> bytes: ...
    def fileno(self) -> int: ...
    def setblocking(self, blocking: bool, /) -> None: ...
    def close(self) -> None: ...


def plain_udp(server: Server) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.settimeout(PATIENCE)
    udp.connect(("127.0.0.1", server.port))
    return udp


class Bot:
    """One connection."""

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        wire.send(HELLO)
        self.channel = Channel(decode_datagram(wire.recv(4096))[0])
        wire.setblocking(False)


class Swarm:
    """A `Crowd` that reads whatever has come for any bot, then sends for all of them."""

    audience = ROOM_SIZE

    def __init__(self, server: Server, dial: Callable[[Server], Wire] = plain_udp) -> None:
        self.bots: list[Bot] = []
        self._server = server
        self._dial = dial
        self._names = (f"bot{number}" for number in count())
        self._poller = select.epoll()
        self._by_descriptor: dict[int, Bot] = {}
        self._waiting: dict[Bot, None] = {}
        self._timed: dict[Bot, None] = {}
        self._next_tick = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._poller.close()
        for bot in self.bots:
            bot.wire.close()

    def log_in(self, players: int) -> None:
        """Add guests."""
        for done in range(0, players, _LOGINS_AT_ONCE):
            bots = [
                Bot(self._dial(self._server)) for _ in range(min(_LOGINS_AT_ONCE, players - done))
            ]
            for bot in bots:
                self._by_descriptor[bot.wire.fileno()] = bot
                self._poller.register(bot.wire.fileno(), select.EPOLLIN)
            self.bots += bots
            self.ask((bot, Code.GUEST_LOGIN, next(self._names), PROTOCOL_VERSION) for bot in bots)

    def seat(self, players: int) -> None:
        self.log_in(players)
        bots, rooms = self.bots[-players:], players // ROOM_SIZE
        owners, others = bots[:rooms], bots[rooms:]
        answers = self.ask((owner, Code.CREATE_ROOM, "bench") for owner in owners)
        numbers = [answers[owner].fields[0] for owner in owners]
        self.ask((bot, Code.JOIN_ROOM, numbers[at % rooms]) for at, bot in enumerate(others))

    def ask(self, requests: Iterable[tuple[Bot, int, *tuple[object, ...]]]) -> dict[Bot, Message]:
        """Send at most one request for each bot, and wait for the answers."""
        answers: dict[Bot, Message] = {}
        expected = 0
        for bot, code, *fields in requests:
            self.send(bot, encode_payload(code, join_fields(fields)))
            expected += 1

        def collect() -> None:
            for bot, message, _ in self._exchange(TICK):
                if message[1]:
                    answers[bot] = Message(*message)

        run_until(lambda: len(answers) == expected and not self._timed, collect)
        return answers

    def send(self, bot: Bot, payload: bytes) -> None:
        bot.channel.outbox.append(payload)
        self._waiting[bot] = None

    def say(self, bot: Bot, text: bytes) -> None:
        self.send(bot, encode_payload(Code.ROOM_CHAT, text))

    def step(self, on_line: OnLine[Bot], wait: float = TICK) -> None:
        for bot, message, now in self._exchange(wait):
            on_line(bot, message[5], message[1] != 0, now)

    def _exchange(self, wait: float) -> Iterator[tuple[Bot, RawMessage, float]]:
        """Send what is queued, wait for messages, and yield each with the time."""
        self._transmit(monotonic())
        ready = self._poller.poll(wait, len(self.bots))
        now = monotonic()
        for descriptor, _ in ready:
            bot = self._by_descriptor[descriptor]
            self._waiting[bot] = None
            self._read(bot, now)
            inbox = bot.channel.inbox
            for message in inbox:
                if message[2] in _FAILURES:
                    raise RuntimeError(f"the server refused: {Message(*message)}")
                yield bot, message, now
            inbox.clear()

    def _read(self, bot: Bot, now: float) -> None:
        channel = bot.channel
        try:
            while True:
                _, ack, ack_bits, messages = decode_datagram(bot.wire.recv(4096))
                channel.take_ack(ack, ack_bits, now)
                for message in messages:
                    if message[0]:
                        channel.accept(message, now)
                    else:
                        channel.inbox.append(message)
        except BlockingIOError:
            pass

    def _transmit(self, now: float) -> None:
        if now >= self._next_tick:
            self._next_tick = now + TICK
            self._waiting.update({bot: None for bot in self._timed if bot.channel.deadline <= now})
        datagrams = [(bot, bot.channel.transmit(now)) for bot in self._waiting]
        self._waiting.clear()
        for bot, due in datagrams:
            for datagram in due:
                bot.wire.send(datagram)
            if bot.channel.deadline < inf:
                self._timed[bot] = None
            else:
                self._timed.pop(bot, None)


class PingSwarm(Swarm):
    """Sends a ping in place of each line, and hears the line when the answer comes."""

    audience = 1

    def __init__(self, server: Server, dial: Callable[[Server], Wire] = plain_udp) -> None:
        super().__init__(server, dial)
        self._lines: dict[tuple[Bot, int], bytes] = {}

    def say(self, bot: Bot, text: bytes) -> None:
        self.send(bot, _PING)
        self._lines[bot, bot.channel.last_queued_id] = text

    def step(self, on_line: OnLine[Bot], wait: float = TICK) -> None:
        for bot, message, now in self._exchange(wait):
            on_line(bot, self._lines.pop((bot, message[1])), True, now)
