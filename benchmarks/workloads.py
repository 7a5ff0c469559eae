"""The work whose cost is measured. Each workload counts what arrives, and fails if any is lost."""

import select
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from random import Random
from time import monotonic

from benchmarks.servers import Server
from benchmarks.swarm import Bot, Swarm, plain_udp
from linbound.wire.codes import Code
from linbound.wire.envelope import RawMessage, encode_payload

ROOM_SIZE = 8
CHAT_BYTES = 100
_PING = encode_payload(Code.PING, bytes(16))
_PING_DATAGRAM_BYTES = 53


@dataclass(frozen=True)
class Cost:
    """A server's CPU time for each message delivered, and how long messages took."""

    microseconds: float
    per_second: float
    utilisation: float
    p50_ms: float
    p99_ms: float


class _Meter:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._cpu = server.cpu_seconds()
        self.started = monotonic()
        self.delays: list[float] = []

    def cost(self) -> Cost:
        cpu, seconds = self._server.cpu_seconds() - self._cpu, monotonic() - self.started
        delays, count = sorted(self.delays), len(self.delays)
        p50, p99 = delays[count // 2] * 1e3, delays[count * 99 // 100] * 1e3
        return Cost(cpu / count * 1e6, count / seconds, cpu / seconds, p50, p99)


def _chat(now: float) -> bytes:
    return encode_payload(Code.ROOM_CHAT, b"%*.6f" % (CHAT_BYTES, now))


def closed_loop(server: Server, swarm: Swarm, seconds: float, in_flight: int, chat: bool) -> Cost:
    """Every bot keeps some pings, or lines of room chat, in flight."""
    meter = _Meter(server)
    sent_at: dict[tuple[Bot, int], float] = {}
    sent = 0

    def send(bot: Bot, now: float) -> None:
        nonlocal sent
        sent += 1
        swarm.send(bot, _chat(now) if chat else _PING)
        if not chat:
            sent_at[bot, bot.channel.last_queued_id] = now

    def received(bot: Bot, message: RawMessage, now: float) -> None:
        meter.delays.append(now - (float(message[5]) if chat else sent_at.pop((bot, message[1]))))
        if message[1] and now < meter.started + seconds:
            send(bot, now)

    for bot in swarm.bots * in_flight:
        send(bot, meter.started)
    swarm.run_until(lambda: len(meter.delays) == sent * (ROOM_SIZE if chat else 1), received)
    return meter.cost()


def steady_chat(server: Server, swarm: Swarm, seconds: float, interval: float) -> Cost:
    """Every bot says one line in each interval, at a moment of its own."""
    random = Random(0)
    schedule = sorted(
        (
            (start + phase, index)
            for index, phase in enumerate(random.uniform(0, interval) for _ in swarm.bots)
            for start in (turn * interval for turn in range(max(1, round(seconds / interval))))
        ),
        reverse=True,
    )
    expected = len(schedule) * ROOM_SIZE
    meter = _Meter(server)

    def received(bot: Bot, message: RawMessage, now: float) -> None:
        meter.delays.append(now - float(message[5]))

    while schedule:
        now = monotonic()
        while schedule and meter.started + schedule[-1][0] <= now:
            swarm.send(swarm.bots[schedule.pop()[1]], _chat(now))
        swarm.step(received, wait=0.001)
    swarm.run_until(lambda: len(meter.delays) == expected, received)
    return meter.cost()


def echoes(server: Server, clients: int, seconds: float) -> Cost:
    """Like one ping in flight for each client, against a server that only echoes."""
    with ExitStack() as stack:
        poller = stack.enter_context(select.epoll())
        sockets = [stack.enter_context(plain_udp(server.port)) for _ in range(clients)]
        by_descriptor = {udp.fileno(): udp for udp in sockets}
        for udp in sockets:
            poller.register(udp, select.EPOLLIN)
        meter, sent_at, idle = _Meter(server), {}, sockets
        while (now := monotonic()) < meter.started + seconds:
            for udp in idle:
                sent_at[udp] = now
                udp.send(bytes(_PING_DATAGRAM_BYTES))
            idle = [by_descriptor[descriptor] for descriptor, _ in poller.poll(1, clients)]
            now = monotonic()
            for udp in idle:
                udp.recv(4096)
                meter.delays.append(now - sent_at[udp])
        return meter.cost()


def kib_per_unit(server: Server, add: Callable[[int], None], units: int) -> float:
    """How much the server grows for each player or association, once it has warmed up."""
    add(units // 10)
    before = server.resident_bytes()
    add(units)
    return (server.resident_bytes() - before) / units / 1024
