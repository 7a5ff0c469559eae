"""The daemon's CPU time for every type of request, on each carrier and at two sizes."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, islice

from benchmarks import request_script
from benchmarks.cast import FEW, TRIOS, Cast
from benchmarks.games import games_environment
from benchmarks.options import OPTIONS
from benchmarks.players import Players
from benchmarks.population import Population, populate
from benchmarks.report import Row
from benchmarks.swarm import Dial, plain_udp
from benchmarks.wires import CARRIERS
from linbound.store.contacts import MAX_FRIENDS
from linbound.store.people import ROLES
from linbound.wire.community_events import Relation, Role
from tools.declarations import declared_requests

SCALES = {"1x": 1, "100x": 100}
# At 1x. Each actor also has one friend online, and a match is two turns old.
PLAYERS, ROOMS, ACCOUNTS, TURNS = 100, 10, 2000, 2
_ACCOUNTS_PER_CAST = 6 * TRIOS  # Half of them stay offline.


class _PromptPlayers(Players):
    ack_delay = 0


def requests(seconds: float) -> Iterator[Row]:
    """Each step is taken once by each trio, so `seconds` changes nothing."""
    carriers, scales = OPTIONS.choose(CARRIERS), OPTIONS.choose(SCALES)
    costs: defaultdict[str, dict[tuple[str, str], float]] = defaultdict(dict)
    timed: set[int] = set()
    for size, scale in scales.items():
        # Size costs the same on each, so one is enough for the large one.
        dials = carriers if scale == 1 else dict([*carriers.items()][-1:])
        for carrier, cast in _casts(scale, dials):
            timed |= cast.codes
            for name, microseconds in cast.microseconds.items():
                costs[name][carrier, size] = microseconds
    for name, cost in sorted(costs.items(), key=lambda item: -max(item[1].values())):
        notes = "; ".join(
            f"{carrier} at {size} {each:,.0f}" for (carrier, size), each in cost.items()
        )
        yield Row(f"request {name}", f"{max(cost.values()):,.0f} µs at worst", notes)
    if OPTIONS.choose(request_script.SUBJECTS) == request_script.SUBJECTS:
        declared = declared_requests()
        lacking = [each.__name__ for each in declared if each.code not in timed]
        notes = f"lacking: {', '.join(lacking)}" if lacking else ""
        yield Row("request types timed", f"{len(timed)} of {len(declared)}", notes)


def _casts(scale: int, carriers: dict[str, Dial]) -> Iterator[tuple[str, Cast]]:
    """Play the script on each carrier, after a rehearsal that fills the daemon's caches."""
    bystanders = range(1, PLAYERS * scale + 1)
    runs = [("", plain_udp), *carriers.items()]
    firsts = [bystanders.stop + run * _ACCOUNTS_PER_CAST for run in range(len(runs))]
    with populate(ACCOUNTS * scale) as population:
        for first in firsts:
            _prepare(population, range(first, first + 3 * TRIOS), bystanders, scale)
        with (
            population.daemon(
                "battle.pace=0", "battle.turn_seconds=120", environment=games_environment()
            ) as server,
            _PromptPlayers(server) as players,
        ):
            players.open_rooms(players.enter(bystanders, population.ticket)[: ROOMS * scale])
            for (carrier, dial), first in zip(runs, firsts, strict=True):
                cast = Cast(server, players, dial, TURNS * scale, rehearsal=not carrier)
                trios = TRIOS if carrier else FEW
                request_script.arrive(cast, range(first, first + 3 * trios), population.ticket)
                for subject in OPTIONS.choose(request_script.SUBJECTS).values():
                    subject(cast)
                request_script.leave(cast)
                if carrier:
                    yield carrier, cast


def _prepare(population: Population, actors: range, bystanders: range, scale: int) -> None:
    """Give each actor friends, all but one online, and each trio its administrator."""
    others, each = cycle(bystanders), min(scale, MAX_FRIENDS - 2)
    pairs = [(actor, other) for actor in actors for other in islice(others, each)]
    pairs += [(actor, actor + 3 * TRIOS) for actor in actors]
    with population.database() as database:
        database.executemany(
            "INSERT INTO contacts VALUES (?1, ?2, ?3), (?2, ?1, ?3)",
            [(*pair, Relation.FRIEND.value) for pair in pairs],
        )
        rank = ROLES.index(Role.ADMIN)
        database.executemany("INSERT INTO staff VALUES (?, ?)", [(a, rank) for a in actors[::3]])
