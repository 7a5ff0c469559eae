"""What a cluster adds to the cost of a room's chat."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pkgutil import resolve_name
from statistics import median

from benchmarks import servers
from benchmarks.relay_suite import CLIENTS, IN_FLIGHT
from benchmarks.report import Row, spread
from benchmarks.servers import Server
from benchmarks.swarm import Swarm
from benchmarks.workloads import closed_loop

ROUNDS = 5


def cluster(seconds: float) -> Iterator[Row]:
    with _database_and_bus() as urls:
        yield from _room(*urls, seconds)


@contextmanager
def _database_and_bus() -> Iterator[tuple[str, str]]:
    # By name, since tests are not type-checked.
    with (
        closing(resolve_name("tests.support.postgres:Postgres")()) as postgres,
        closing(resolve_name("tests.support.valkey:Valkey")()) as valkey,
    ):
        yield postgres.new_database(), valkey.new_database()


def _world(stack: ExitStack, database: str, bus: str, number: int) -> Server:
    settings = f"daemon.database={database}", f"cluster.url={bus}", f"daemon.name=World {number}"
    return stack.enter_context(servers.daemon(*settings))


def _room(database: str, bus: str, seconds: float) -> Iterator[Row]:
    """The two take turns, so that the machine's moods touch both."""
    with ExitStack() as stack:
        world, _ = (_world(stack, database, bus, number) for number in range(2))
        daemons = {"alone": stack.enter_context(servers.daemon()), "in a cluster": world}
        floods = {}
        for name, server in daemons.items():
            swarm = stack.enter_context(Swarm(server))
            swarm.seat(CLIENTS)
            floods[name] = partial(closed_loop, server, swarm, in_flight=IN_FLIGHT)
            floods[name](seconds / 4)
        costs: dict[str, list[float]] = {name: [] for name in daemons}
        for _ in range(ROUNDS):
            for name, flood in floods.items():
                costs[name].append(flood(seconds / 2).microseconds)
    for name, runs in costs.items():
        yield Row(f"room chat, {name}", spread(runs, ".2f", " µs"))
    ratios = [ours / alone for alone, ours in zip(*costs.values(), strict=True)]
    notes = f"{ROUNDS} pairs of runs, from {min(ratios):.2f} to {max(ratios):.2f}"
    yield Row("room chat in a cluster", f"{median(ratios):.2f}× alone", notes)
