"""Logins by ticket and by password."""

from collections.abc import Iterator
from itertools import count, cycle
from math import ceil
from time import monotonic, process_time

from benchmarks.options import OPTIONS
from benchmarks.players import Players
from benchmarks.population import PASSWORD, Population, login_of, populate
from benchmarks.report import RUNS, Row, spread
from benchmarks.servers import Server
from benchmarks.swarm import LOGINS_AT_ONCE
from benchmarks.workloads import Cost, Meter, p50_and_p99_ms
from linbound.store.identity.passwords import hash_password, verify_password
from linbound.wire.codes import PROTOCOL_VERSION, Code

ACCOUNTS = 100_000
PLAYERS = 200
_TICKETS_A_RUN_SECOND = 500
_PASSWORDS_AT_ONCE = 32
_MOST_PASSWORDS_A_SECOND = 300
_HASHES_TIMED = 20


def logins(seconds: float) -> Iterator[Row]:
    with populate(ACCOUNTS) as population:
        for suite in OPTIONS.choose({"ticket": _by_ticket, "password": _by_password}).values():
            with population.daemon() as server, Players(server) as players:
                yield from suite(population, server, players, seconds)


def _by_ticket(
    population: Population, server: Server, players: Players, seconds: float
) -> Iterator[Row]:
    """Each is a hello, a new connection and a login. An account's first is written to disk."""
    stride = ACCOUNTS // round(seconds * _TICKETS_A_RUN_SECOND)

    def run(first: int) -> Cost:
        meter, accounts = Meter(server), range(first, ACCOUNTS, stride)
        bots = players.enter(accounts, population.ticket, lambda _, s: meter.delays.append(s))
        cost = meter.cost()
        players.log_out(bots)
        return cost

    for kind in "an account's first", "returning":
        costs = [run(first) for first in range(1, RUNS + 1)]
        cpu = spread([cost.microseconds for cost in costs], ",.0f", " µs of CPU")
        busiest = max(cost.utilisation for cost in costs)
        yield Row(
            f"logins by ticket, {kind}",
            spread([cost.per_second for cost in costs], ",.0f", " a second"),
            f"{cpu}; up to {busiest:.0%} of a core; {ACCOUNTS:,} accounts",
        )


def _by_password(
    population: Population, server: Server, players: Players, seconds: float
) -> Iterator[Row]:
    pingers = cycle(players.enter(range(1, PLAYERS + 1), population.ticket))
    accounts, round_trips, costs = count(PLAYERS + 1), list[float](), list[Cost]()

    def run(at_once: int) -> None:
        """Keep some logins in flight, while each player pings once a second."""
        # Connected beforehand, because waiting for a token would hold up the pings.
        batches = ceil(seconds * _MOST_PASSWORDS_A_SECOND / LOGINS_AT_ONCE)
        waiting = [bot for _ in range(batches) for bot in players.connect(LOGINS_AT_ONCE)]
        connected, meter, begun, pings = waiting[:], Meter(server), 0, 0
        while (elapsed := monotonic() - meter.started) < seconds:
            while waiting and begun - len(meter.delays) < at_once:
                fields = login_of(next(accounts)), PASSWORD, PROTOCOL_VERSION
                players.request(
                    waiting.pop(), Code.LOGIN, *fields, then=lambda _, s: meter.delays.append(s)
                )
                begun += 1
            while pings < elapsed * PLAYERS:
                players.request(next(pingers), Code.PING, then=lambda _, s: round_trips.append(s))
                pings += 1
            players.pump(0.001)
        players.finish()
        if at_once:
            costs.append(meter.cost())
        players.log_out(connected)

    run(0)
    calm = p50_and_p99_ms(round_trips)
    round_trips.clear()
    shares, hash_rates = [], []
    for _ in range(RUNS):
        run(_PASSWORDS_AT_ONCE)
        hash_rates.append(_hashes_a_cpu_second())
        shares.append(100 * 1e6 / costs[-1].microseconds / hash_rates[-1])
    p50, p99 = p50_and_p99_ms(round_trips)
    yield Row(
        "logins by password",
        spread([1e6 / cost.microseconds for cost in costs], ".1f", " a CPU-second"),
        spread([cost.per_second for cost in costs], ".0f", " a second") + " on all cores",
    )
    yield Row("the hash alone", spread(hash_rates, ".1f", " a CPU-second"))
    yield Row("logins by password ÷ the hash alone", spread(shares, ".0f", "%"))
    yield Row(
        "round trip during those logins, p99",
        f"{p99:.1f} ms",
        f"p50 {p50:.1f} ms; without them p50 {calm[0]:.1f} ms and p99 {calm[1]:.1f} ms",
    )


def _hashes_a_cpu_second() -> float:
    hashed = hash_password(PASSWORD)
    started = process_time()
    for _ in range(_HASHES_TIMED):
        verify_password(hashed, PASSWORD)
    return _HASHES_TIMED / (process_time() - started)
