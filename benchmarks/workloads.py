"""The work whose cost is measured. Each workload counts what arrives, and fails if any is lost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random
from time import monotonic, process_time

from benchmarks import profiling
from benchmarks.crowd import BotT, Crowd, run_until
from benchmarks.options import OPTIONS
from benchmarks.servers import Server

CHAT_BYTES = 100
_WARM_UP_SECONDS = 3


@dataclass(frozen=True)
class Cost:
    """A server's CPU time for each message delivered, and how long messages took."""

    microseconds: float
    per_second: float
    utilisation: float
    p50_ms: float
    p99_ms: float
    busy: float
    """The share of the time in which the server had work to do."""
    generator_utilisation: float
    resident_mib: float


def p50_and_p99_ms(delays: Sequence[float]) -> tuple[float, float]:
    ordered = sorted(delays)
    return ordered[len(ordered) // 2] * 1e3, ordered[len(ordered) * 99 // 100] * 1e3


class Meter:
    """Measures a server from now on. Add a delay for each unit of work that it finishes."""

    def __init__(self, server: Server) -> None:
        profiling.measuring_begins(server.pid)
        self._server = server
        self._cpu, self._busy = server.cpu_seconds(), server.busy_seconds()
        self._own_cpu = process_time()
        self.started = monotonic()
        self.delays: list[float] = []

    def cost(self, units: int = 0) -> Cost:
        """Give `units` if the work is not counted by its delays."""
        server, count = self._server, units or len(self.delays)
        cpu, seconds = server.cpu_seconds() - self._cpu, monotonic() - self.started
        busy, own_cpu = server.busy_seconds() - self._busy, process_time() - self._own_cpu
        p50, p99 = p50_and_p99_ms(self.delays)
        return Cost(
            microseconds=cpu / count * 1e6,
            per_second=count / seconds,
            utilisation=cpu / seconds,
            p50_ms=p50,
            p99_ms=p99,
            busy=busy / seconds,
            generator_utilisation=own_cpu / seconds,
            resident_mib=server.resident_bytes() / 2**20,
        )


def warm_up(work: Callable[[float], object], seconds: float) -> None:
    """Let a JIT compiler finish. A profile is of the work itself, so it has no warm-up."""
    if not OPTIONS.profile:
        work(min(3 * seconds, _WARM_UP_SECONDS))


def _line(now: float) -> bytes:
    return b"%*.6f" % (CHAT_BYTES, now)


def closed_loop(server: Server, crowd: Crowd[BotT], seconds: float, in_flight: int) -> Cost:
    """Every bot keeps some lines in flight."""
    meter = Meter(server)
    expected = 0

    def say(bot: BotT, now: float) -> None:
        nonlocal expected
        expected += crowd.audience
        crowd.say(bot, _line(now))

    def heard(bot: BotT, text: bytes, own: bool, now: float) -> None:
        meter.delays.append(now - float(text))
        if own and now < meter.started + seconds:
            say(bot, now)

    for bot in crowd.bots * in_flight:
        say(bot, meter.started)
    run_until(lambda: len(meter.delays) == expected, lambda: crowd.step(heard))
    return meter.cost()


def steady_chat(server: Server, crowd: Crowd[BotT], seconds: float, interval: float) -> Cost:
    """Every bot says one line in each interval, at a moment of its own."""
    random = Random(0)
    schedule = sorted(
        (
            (start + phase, index)
            for index, phase in enumerate(random.uniform(0, interval) for _ in crowd.bots)
            for start in (turn * interval for turn in range(ceil(seconds / interval)))
            if start + phase < seconds
        ),
        reverse=True,
    )
    expected = len(schedule) * crowd.audience
    meter = Meter(server)

    def heard(bot: BotT, text: bytes, own: bool, now: float) -> None:
        meter.delays.append(now - float(text))

    while schedule:
        now = monotonic()
        while schedule and meter.started + schedule[-1][0] <= now:
            crowd.say(crowd.bots[schedule.pop()[1]], _line(now))
        crowd.step(heard, wait=0.001)
    run_until(lambda: len(meter.delays) == expected, lambda: crowd.step(heard))
    return meter.cost()


def kib_per_unit(server: Server, add: Callable[[int], None], units: int) -> float:
    """How much the server grows for each player or association, once it has warmed up."""
    add(units // 10)
    before = server.resident_bytes()
    add(units)
    return (server.resident_bytes() - before) / units / 1024
