"""What a cluster adds: to a room's chat, and in traffic to PostgreSQL and Valkey."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pkgutil import resolve_name
from statistics import median
from time import monotonic
from typing import Any, NamedTuple

import psycopg
from redis import Redis

from benchmarks import servers
from benchmarks.crowd import run_until
from benchmarks.players import Players
from benchmarks.relay_suite import CLIENTS, IN_FLIGHT
from benchmarks.report import Row, spread
from benchmarks.servers import Server
from benchmarks.swarm import Bot, Swarm
from benchmarks.workloads import closed_loop
from linbound.wire.codes import PROTOCOL_VERSION, Code
from linbound.wire.envelope import encode_payload

ROUNDS = 5
WORLDS = 3
PLAYERS = 120
GUILD_SIZE = 6
IDLE_SECONDS = 10
# Player n is on world n % 3, so with these steps all ten friends are on other worlds.
_FRIEND_STEPS = (1, 2, 4, 5, 7)
_SETTLING_SECONDS = 0.2
_STATEMENT = re.compile(r"LOG:  (?:statement|execute [^:]*): (\w+)")

Request = tuple[int, *tuple[object, ...]]


class Traffic(NamedTuple):
    transactions: float
    statements: float
    log_bytes: float
    calls: float
    commands: float
    messages: float
    bus_bytes: float
    microseconds: float


def cluster(seconds: float) -> Iterator[Row]:
    with _database_and_bus() as urls:
        yield from _room(*urls, seconds)


def traffic(seconds: float) -> Iterator[Row]:
    with _database_and_bus() as urls:
        yield from _traffic(*urls)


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


class _Gauges:
    """Reads both servers' own counts."""

    def __init__(self, database: psycopg.Connection[Any], redis: Redis) -> None:
        self._database = database
        self._redis: Any = redis
        database.execute("SET log_statement = 'none'")
        database.execute("ALTER SYSTEM SET log_statement = 'all'")
        database.execute("SELECT pg_reload_conf()")

    def read(self) -> Traffic:
        query = "SELECT pg_read_file('../log'), pg_current_wal_insert_lsn() - '0/0'"
        [(log, written)] = self._database.execute(query).fetchall()
        verbs = _STATEMENT.findall(log)
        info = self._redis.info("all")
        calls, messages = (info[f"cmdstat_{name}"]["calls"] for name in ("evalsha", "publish"))
        carried = info["total_net_input_bytes"] + info["total_net_output_bytes"]
        commands = info["total_commands_processed"]
        spent = info["cmdstat_evalsha"]["usec"]
        begun = verbs.count("BEGIN")
        return Traffic(begun, len(verbs), int(written), calls, commands, messages, carried, spent)


class _Crowd:
    """Players spread over the worlds, each known by a number."""

    def __init__(self, swarms: Sequence[Players]) -> None:
        self._swarms = swarms
        self._bots: list[Bot] = []

    def connect(self) -> None:
        self._bots = [self._swarms[n % WORLDS].connect(1)[0] for n in range(PLAYERS)]

    def ask(self, requests: dict[int, Request]) -> dict[int, Sequence[str]]:
        """Have some players each make a request, and return the fields of the answers."""
        answers: dict[int, Sequence[str]] = {}
        for world, swarm in enumerate(self._swarms):
            here = {self._bots[n]: n for n in requests if n % WORLDS == world}
            replies = swarm.ask((bot, *requests[n]) for bot, n in here.items())
            answers |= {n: replies[bot].fields for bot, n in here.items()}
        return answers

    def all(self, request: Callable[[int], Request]) -> dict[int, Sequence[str]]:
        return self.ask({n: request(n) for n in range(PLAYERS)})

    def say(self, recipient: Callable[[int], str]) -> None:
        for n, bot in enumerate(self._bots):
            payload = encode_payload(Code.CHAT, b"\3" + b"x" * 60, b"", recipient(n).encode())
            self._swarms[n % WORLDS].send(bot, payload)
        self.all(lambda n: (Code.PING,))

    def wait(self, seconds: float) -> None:
        end = monotonic() + seconds
        run_until(lambda: monotonic() > end, lambda: [each.pump() for each in self._swarms])

    def form_community(self) -> None:
        for step in _FRIEND_STEPS:
            for other in step, -step:
                self.ask({n: (Code.ADD_FRIEND, _name(n + other)) for n in range(PLAYERS)})
        leaders = range(0, PLAYERS, GUILD_SIZE)
        self.ask({n: (Code.CREATE_GUILD, f"guild{n}") for n in leaders})
        for place in range(1, GUILD_SIZE):
            self.ask({n: (Code.GUILD_INVITE, _name(n + place)) for n in leaders})
            self.ask({n + place: (Code.JOIN_GUILD, f"guild{n}") for n in leaders})

    def duel(self) -> None:
        """Enter a room, start a match, end it and return to the lobby."""
        owners = range(PLAYERS // 2)
        rooms = self.ask(dict.fromkeys(owners, (Code.CREATE_ROOM, "bench")))
        guests = {n + PLAYERS // 2: rooms[n][0] for n in owners}
        self.ask({n: (Code.JOIN_ROOM, room) for n, room in guests.items()})
        self.ask(dict.fromkeys(guests, (Code.SEAT, "B", 1)))
        self.ask(dict.fromkeys(owners, (Code.MATCH, "start")))
        self.ask(dict.fromkeys(guests, (Code.LEAVE_ROOM,)))
        self.wait(5 * _SETTLING_SECONDS)  # For the results.
        self.ask(dict.fromkeys(owners, (Code.LEAVE_ROOM,)))


def _name(number: int) -> str:
    return f"bot{number % PLAYERS}"


def _traffic(database: str, bus: str) -> Iterator[Row]:
    with ExitStack() as stack:
        worlds = [_world(stack, database, bus, number) for number in range(WORLDS)]
        crowd = _Crowd([stack.enter_context(Players(world)) for world in worlds])
        connection = stack.enter_context(psycopg.connect(database, autocommit=True))
        gauges = _Gauges(connection, stack.enter_context(Redis.from_url(bus)))

        def measure(work: str, act: Callable[[], object], units: int = PLAYERS) -> Row:
            before = gauges.read()
            act()
            crowd.wait(_SETTLING_SECONDS)
            each = Traffic(*((b - a) / units for a, b in zip(before, gauges.read(), strict=True)))
            return Row(
                f"traffic of {work}",
                f"{each.transactions:.1f} transactions, {each.calls:.1f} bus calls",
                f"{each.statements:.1f} statements, {each.log_bytes:,.0f} B of WAL; "
                f"{each.commands:.0f} commands, {each.messages:.1f} messages, "
                f"{each.bus_bytes:,.0f} B on the bus, {each.microseconds:.0f} µs in its script",
            )

        crowd.connect()
        passes = crowd.all(lambda n: (Code.GUEST_LOGIN, _name(n), PROTOCOL_VERSION))
        crowd.form_community()
        yield measure(
            "an idle world, each second", lambda: crowd.wait(IDLE_SECONDS), WORLDS * IDLE_SECONDS
        )
        yield measure("a whisper", lambda: crowd.say(lambda n: _name(n + 1)))
        yield measure("a line to a guild", lambda: crowd.say(lambda n: "#guild"))
        yield measure("a friend list", lambda: crowd.all(lambda n: (Code.FRIENDS,)))
        yield measure("a duel, for each player", crowd.duel)
        yield measure("a logout", lambda: crowd.all(lambda n: (Code.LOGOUT,)))
        # Or each login would be read twice, as it is within a minute of a change to the account.
        with Redis.from_url(bus) as redis:
            redis.delete("", *redis.scan_iter("linbound:changed:*"))
        crowd.connect()
        log_in = partial(
            crowd.all, lambda n: (Code.TICKET_LOGIN, _name(n), passes[n][1], PROTOCOL_VERSION)
        )
        yield measure("a login by ticket", log_in)
