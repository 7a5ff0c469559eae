"""Sends junk and logins to a daemon on loopback, from many loopback addresses."""

import selectors
import socket
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import count, cycle
from random import Random
from time import monotonic
from typing import NamedTuple

from benchmarks.trials.routes import HOST
from linbound.client.greeting import HELLO
from linbound.net.contexts import dtls_context
from linbound.net.dtls.association import Association, new_connection
from linbound.wire.channel import Channel
from linbound.wire.codes import PROTOCOL_VERSION, Code, Status
from linbound.wire.envelope import MAGIC, decode_datagram, encode_payload, join_fields

JUNK_PER_SECOND = 10_000
LOGINS_PER_SECOND = 200
ADDRESSES = 250
VICTIM, PASSWORD = "victim", "only for this trial"
_TICK_SECONDS = 0.002
_MOST_AT_ONCE = 100


class Sent(NamedTuple):
    junk: int
    logins: int
    answers: Counter[str]


def send_flood(port: int, seconds: float) -> Sent:
    """Blocks, and so belongs in a process of its own."""
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        deaf, callers = (
            [stack.enter_context(_socket(f"127.0.{net}.{n + 1}", port)) for n in range(ADDRESSES)]
            for net in (1, 2)
        )
        for caller in callers:
            selector.register(caller, selectors.EVENT_READ, caller)
        junk, hellos = _Pace(JUNK_PER_SECOND), _Pace(LOGINS_PER_SECOND)
        datagrams, sources, next_caller = cycle(_junk()), cycle(deaf), cycle(callers)
        logins, started = _Logins(), monotonic()
        while (elapsed := monotonic() - started) < seconds:
            for _ in junk.due(elapsed):
                next(sources).send(next(datagrams))
            for _ in hellos.due(elapsed):
                next(next_caller).send(HELLO)
            for key, _ in selector.select(_TICK_SECONDS):
                logins.hear(key.data)
        return Sent(junk.done, logins.sent, logins.answers)


class _Pace:
    def __init__(self, per_second: int) -> None:
        self.done = 0
        self._per_second = per_second

    def due(self, elapsed: float) -> range:
        due = min(int(elapsed * self._per_second) - self.done, _MOST_AT_ONCE)
        self.done += due
        return range(due)


class _Logins:
    """Makes one request with each token, and then neither acks nor says goodbye."""

    def __init__(self) -> None:
        self.sent = 0
        self.answers = Counter[str]()
        self._requests = _requests()
        self._unanswered: set[bytes] = set()

    def hear(self, caller: socket.socket) -> None:
        with suppress(BlockingIOError):
            token, _, _, messages = decode_datagram(caller.recv(4096))
            for _, response_id, code, *_ in messages:
                if code == Code.SERVER_INFO:
                    channel = Channel(token)
                    channel.outbox.append(next(self._requests))
                    caller.send(channel.transmit(monotonic())[0])
                    self._unanswered.add(token)
                    self.sent += 1
                elif response_id and token in self._unanswered:
                    self._unanswered.remove(token)
                    self.answers[Status(code).name if code in set(Status) else "DONE"] += 1


def _requests() -> Iterator[bytes]:
    for number in count():
        for code, *fields in (
            (Code.LOGIN, VICTIM, "a wrong guess", PROTOCOL_VERSION),
            (Code.LOGIN, VICTIM, PASSWORD, PROTOCOL_VERSION),
            (Code.TICKET_LOGIN, VICTIM, "0" * 32, PROTOCOL_VERSION),
            (Code.GUEST_LOGIN, f"guest{number}", PROTOCOL_VERSION),
            (Code.REGISTER, f"member{number}", PASSWORD),
        ):
            yield encode_payload(code, join_fields(fields))


def _junk() -> Iterator[bytes]:
    """Noise, and what passes the first checks of each dialect and of DTLS."""
    random, client_hellos = Random(1), list[bytes]()
    connection = new_connection(dtls_context())
    connection.set_connect_state()
    Association(connection, client_hellos.append).start()
    for _ in range(1001):
        yield random.randbytes(random.randrange(1400))
        yield MAGIC + random.randbytes(random.randrange(200))
        yield MAGIC + random.randbytes(16) + bytes(8)  # An unknown token.
        yield HELLO
        yield b"\x7bhello\0"
        yield client_hellos[0]
        yield b"\x17\xfe\xfd" + random.randbytes(100)  # A record of no association.


def _socket(address: str, port: int) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind((address, 0))
    udp.connect((HOST, port))
    udp.setblocking(False)
    return udp
