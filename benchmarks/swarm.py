"""Many light clients in one loop, on the same codec and channel as the server."""

import select
import socket
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf
from time import monotonic
from typing import Protocol, Self

from benchmarks.crowd import PATIENCE, ROOM_SIZE, TICK, OnLine, run_until
from benchmarks.servers import Server
from linbound.client.greeting import HELLO
from linbound.wire.channel import ACK_DELAY, Channel
from linbound.wire.codes import PROTOCOL_VERSION, Code, Status
from linbound.wire.envelope import Message, RawMessage, decode_datagram, encode_payload, join_fields

LOGINS_AT_ONCE = 200
_SOCKETS_AT_ONCE = 1024
_REFUSALS = frozenset(Status) - {Status.DONE}
_ROOM_CHAT, _CLOSED = int(Code.ROOM_CHAT), int(Code.CLOSED)


class Wire(Protocol):
    """A client's end of a carrier. It blocks until `setblocking(False)`."""

    def send(self, datagram: bytes, /) -> object: ...
    def recv(self, size: int, /) -> bytes: ...
    def fileno(self) -> int: ...
    def setblocking(self, blocking: bool, /) -> None: ...
    def close(self) -> None: ...


class StreamWire:
    """Marks a `Wire` that loses nothing."""


def plain_udp(server: Server) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.settimeout(PATIENCE)
    if server.source:
        udp.bind((server.source, 0))
    udp.connect(("127.0.0.1", server.port))
    return udp


Dial = Callable[[Server], Wire]


def _token_from(wire: Wire) -> bytes:
    """The server may still be pinging a player whose closed socket had this port."""
    while True:
        token, _, _, messages = decode_datagram(wire.recv(4096))
        if any(message[2] == Code.SERVER_INFO for message in messages):
            return token


class Bot:
    """One connection. Without a token it asks for one."""

    __slots__ = ("channel", "wire")

    def __init__(self, wire: Wire, token: bytes = b"", ack_delay: float = ACK_DELAY) -> None:
        self.wire = wire
        if not token:
            wire.send(HELLO)
        self.channel = Channel(token or _token_from(wire), ack_delay=ack_delay)
        wire.setblocking(False)

    def relax_acks(self) -> None:
        self.channel.relax_acks(on_stream=isinstance(self.wire, StreamWire))


class Swarm:
    """A `Crowd` that reads whatever has come for any bot, then sends for all of them."""

    audience = ROOM_SIZE
    ack_delay = ACK_DELAY

    def __init__(self, server: Server, dial: Dial = plain_udp) -> None:
        self.bots: list[Bot] = []
        self._server = server
        self._dial = dial
        self._names = (f"bot{number}" for number in count())
        self._poller = select.epoll()
        self._wires: dict[int, Wire] = {}
        self._by_token: dict[bytes, Bot] = {}
        self._waiting: dict[Bot, None] = {}
        self._timed: dict[Bot, float] = {}
        self._closing: set[Bot] = set()
        self._alarms: list[tuple[float, int, Bot]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._poller.close()
        for wire in self._wires.values():
            wire.close()

    def connect(self, count: int, dial: Dial | None = None, sharing: int = 1) -> list[Bot]:
        """Add bots that have a token. Several can share a socket, since descriptors are few."""
        wires = [(dial or self._dial)(self._server) for _ in range(0, count, sharing)]
        self._wires |= {wire.fileno(): wire for wire in wires}
        seats = (wires * sharing)[:count]
        for wire in seats:
            wire.send(HELLO)
        tokens = [_token_from(wire) for wire in seats]
        bots = [Bot(*seat, self.ack_delay) for seat in zip(seats, tokens, strict=True)]
        for wire in wires:
            self._poller.register(wire.fileno(), select.EPOLLIN)
        self._by_token.update(zip(tokens, bots, strict=True))
        self.bots += bots
        return bots

    def hang_up(self, bots: list[Bot]) -> None:
        """Close the sockets of bots, which no others may share."""
        for wire in {bot.wire for bot in bots}:
            self._wires.pop(wire.fileno()).close()
        for bot in bots:
            del self._by_token[bot.channel.token]
            self._waiting.pop(bot, None)
            self._timed.pop(bot, None)
        self.bots = list(self._by_token.values())

    def expect_closing(self, bots: Iterable[Bot]) -> None:
        """That the server closes these is no failure."""
        self._closing.update(bots)

    def log_in(self, players: int) -> None:
        """Add guests."""
        for done in range(0, players, LOGINS_AT_ONCE):
            bots = self.connect(min(LOGINS_AT_ONCE, players - done))
            self.relax_acks(bots)
            self.ask((bot, Code.GUEST_LOGIN, next(self._names), PROTOCOL_VERSION) for bot in bots)

    def relax_acks(self, bots: list[Bot]) -> None:
        """As the client library and the browser client do."""
        self.ask((bot, Code.RELAX_ACKS, 1) for bot in bots)
        for bot in bots:
            bot.relax_acks()

    def seat(self, players: int) -> None:
        self.log_in(players)
        self.fill_rooms(self.bots[-players:])

    def fill_rooms(self, bots: list[Bot]) -> None:
        """Seat bots in full rooms."""
        rooms = len(bots) // ROOM_SIZE
        owners, others = bots[:rooms], bots[rooms:]
        answers = self.ask((owner, Code.CREATE_ROOM, "bench") for owner in owners)
        numbers = [answers[owner].fields[0] for owner in owners]
        self.ask((bot, Code.JOIN_ROOM, numbers[at % rooms]) for at, bot in enumerate(others))

    def ask(self, requests: Iterable[tuple[Bot, int, *tuple[object, ...]]]) -> dict[Bot, Message]:
        """Send at most one request for each bot, and wait for the answers."""
        answers: dict[Bot, Message] = {}
        expected = 0

        def collect() -> None:
            for bot, message, _ in self._exchange(TICK):
                if message[1]:
                    answers[bot] = Message(*message)

        def wait() -> None:
            run_until(lambda: len(answers) == expected and not self._timed, collect)

        for bot, code, *fields in requests:
            self.send(bot, encode_payload(code, join_fields(fields)))
            expected += 1
            if not expected % LOGINS_AT_ONCE:  # More could overflow the server's socket.
                wait()

        wait()
        return answers

    def send(self, bot: Bot, payload: bytes) -> None:
        bot.channel.outbox.append(payload)
        self._waiting[bot] = None

    def say(self, bot: Bot, text: bytes) -> None:
        self.send(bot, encode_payload(_ROOM_CHAT, text))

    def step(self, on_line: OnLine[Bot], wait: float = TICK) -> None:
        for bot, messages, now in self._batches(wait):
            for _, response_id, code, _, _, content in messages:
                if code == _ROOM_CHAT:
                    on_line(bot, content, response_id != 0, now)
                elif code not in (Code.PING, Code.PRESENCE):  # Both come of a bot that was quiet.
                    raise RuntimeError(f"the server sent a {code} instead of chat: {content!r}")

    def _exchange(self, wait: float) -> Iterator[tuple[Bot, RawMessage, float]]:
        """Send what is queued, wait for messages, and yield each with the time."""
        for bot, messages, now in self._batches(wait):
            for message in messages:
                closed = message[2] == _CLOSED and not message[1] and bot not in self._closing
                if closed or message[2] in _REFUSALS:
                    raise RuntimeError(f"the server refused: {Message(*message)}")
                yield bot, message, now

    def _batches(self, wait: float) -> Iterator[tuple[Bot, list[RawMessage], float]]:
        self._transmit(monotonic())
        ready = self._poller.poll(wait, _SOCKETS_AT_ONCE)
        now = monotonic()
        for descriptor, _ in ready:
            for bot in self._read(self._wires[descriptor], now):
                self._waiting[bot] = None
                yield bot, bot.channel.inbox, now
                bot.channel.inbox.clear()

    def _read(self, wire: Wire, now: float) -> set[Bot]:
        bots = set()
        try:
            while True:
                token, ack, ack_bits, messages = decode_datagram(wire.recv(4096))
                if (bot := self._by_token.get(token)) is None:  # It has hung up.
                    continue
                bots.add(bot)
                channel = bot.channel
                channel.take_ack(ack, ack_bits, now)
                for message in messages:
                    if message[0]:
                        channel.accept(message, now)
                    else:
                        channel.inbox.append(message)
        except BlockingIOError:
            return bots

    def _transmit(self, now: float) -> None:
        while self._alarms and self._alarms[0][0] <= now:
            when, _, bot = heappop(self._alarms)
            if self._timed.get(bot) == when:
                del self._timed[bot]
                self._waiting[bot] = None
        datagrams = [(bot, bot.channel.transmit(now)) for bot in self._waiting]
        self._waiting.clear()
        for bot, due in datagrams:
            for datagram in due:
                bot.wire.send(datagram)
            if (when := bot.channel.deadline) == inf:
                self._timed.pop(bot, None)
            elif when < self._timed.get(bot, inf):
                self._timed[bot] = when
                heappush(self._alarms, (when, id(bot), bot))
