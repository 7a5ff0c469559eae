"""One daemon with very many players: its capacity, its results, and how its costs grow."""

import gc
from collections.abc import Callable, Iterator
from contextlib import closing
from heapq import heappop, heappush
from itertools import count
from random import Random
from time import monotonic

from benchmarks.crowd import ROOM_SIZE, run_until
from benchmarks.options import OPTIONS
from benchmarks.players import BOTS_PER_SOCKET, Players
from benchmarks.population import populate
from benchmarks.report import RUNS, Result, Row, median_cost, ratio, spread
from benchmarks.servers import Server
from benchmarks.swarm import LOGINS_AT_ONCE, Bot
from benchmarks.workloads import CHAT_BYTES, Cost, Meter, steady_chat
from linbound.client.connection import KEEPALIVE_SECONDS
from linbound.server.matches.records import PAGE_SIZE
from linbound.server.rooms.rooms import PAGE_SIZE as ROOMS_PER_PAGE
from linbound.server.social.channels import CHANNEL_SIZE
from linbound.wire.codes import Code, Scope
from linbound.wire.envelope import Message, RawMessage

PLAYERS_PER_MATCH = 20
SECONDS_PER_LINE = 300
THINKING_SECONDS = 2, 10
_CAPACITY_RUNS = 5  # Measured as one, so that rare pauses fall within it.
_RESULTS_A_RUN_SECOND = 250
_GROWTH_PLAYERS = 1000, 10_000
_ACCOUNTS_PER_PLAYER = 20
_LINES_A_SECOND = 1000


class _Evening:
    """Everyone pings and chats to their channel, and some duel again and again."""

    def __init__(self, players: Players, matches: int) -> None:
        self._players = players
        self._random = Random(0)
        self._agenda: list[tuple[float, int, Callable[[Bot], None], Bot]] = []
        self._serial = count()
        self.round_trips: list[float] = []
        self.said = self.heard = self.shots = 0
        players.listeners |= {
            Code.CHAT: self._hear,
            Code.YOUR_TURN: self._think,
            Code.RESULTS: self._rematch,
        }
        duellists = self._random.sample(players.bots, 2 * matches)
        owners, guests = duellists[:matches], duellists[matches:]
        self._owner_of = dict(zip(guests, owners, strict=True))
        players.start_duels(owners, guests, players.open_rooms(owners))
        self._agenda.clear()  # Or all the thinking done meanwhile would end at once.
        for bot in players.prompts:
            self._later(self._random.uniform(0, THINKING_SECONDS[1]), self._shoot, bot)
        for bot in players.bots:
            self._later(self._random.uniform(0, KEEPALIVE_SECONDS), self._ping, bot)
            self._later(self._random.uniform(0, SECONDS_PER_LINE), self._chat, bot)

    def play(self, seconds: float) -> None:
        end, agenda = monotonic() + seconds, self._agenda
        while (now := monotonic()) < end:
            for _ in range(LOGINS_AT_ONCE):
                if agenda[0][0] > now:
                    break
                _, _, action, bot = heappop(agenda)
                action(bot)
            self._players.pump(0.001)

    def close(self) -> None:
        """Fail unless every request was ended and every line reached its whole channel."""
        self._players.finish()
        run_until(lambda: self.heard == self.said * (CHANNEL_SIZE - 1), self._players.pump)

    def _later(self, seconds: float, action: Callable[[Bot], None], bot: Bot) -> None:
        heappush(self._agenda, (monotonic() + seconds, next(self._serial), action, bot))

    def _answered(self, answer: Message, seconds: float) -> None:
        self.round_trips.append(seconds)

    def _ping(self, bot: Bot) -> None:
        self._players.request(bot, Code.PING, then=self._answered)
        self._later(KEEPALIVE_SECONDS, self._ping, bot)

    def _chat(self, bot: Bot) -> None:
        line = "x" * CHAT_BYTES
        self._players.request(bot, Code.CHAT, "", line, to=Scope.CHANNEL, then=self._answered)
        self.said += 1

    def _hear(self, bot: Bot, message: RawMessage, now: float) -> None:
        self.heard += 1

    def _think(self, bot: Bot, message: RawMessage, now: float) -> None:
        self._later(self._random.uniform(*THINKING_SECONDS), self._shoot, bot)

    def _shoot(self, bot: Bot) -> None:
        aim = self._random.randint(300, 700), self._random.randint(45, 135)
        self._players.request(bot, Code.SHOT, *aim, then=self._answered)
        self.shots += 1

    def _rematch(self, bot: Bot, message: RawMessage, now: float) -> None:
        if owner := self._owner_of.get(bot):
            request = self._players.request
            request(bot, Code.SEAT, "B", 1, then=lambda *_: request(owner, Code.MATCH, "start"))


def capacity(seconds: float) -> Iterator[Row]:
    size = max(OPTIONS.choose({"40000": 40_000, "4000": 4000}).values())
    matches, seconds = size // PLAYERS_PER_MATCH, seconds * _CAPACITY_RUNS
    with (
        populate(size) as population,
        # A generator that has fallen behind must not lose its turns too.
        population.daemon("battle.turn_seconds=120") as server,
        Players(server) as players,
    ):
        players.enter(range(1, size + 1), population.ticket)
        gc.collect()
        gc.disable()  # A pause of the generator's would count against the server.
        try:
            with closing(_Evening(players, matches)) as evening:
                evening.play(min(seconds, THINKING_SECONDS[1]))
                meter, heard, shots = Meter(server), evening.heard, evening.shots
                evening.round_trips = meter.delays
                evening.play(seconds)
                cost, heard, shots = meter.cost(), evening.heard - heard, evening.shots - shots
        finally:
            gc.enable()
    yield Row(
        f"capacity, {size:,} players and {matches:,} matches: p99 round trip",
        f"{cost.p99_ms:.1f} ms",
        f"p50 {cost.p50_ms:.1f} ms, longest {max(meter.delays) * 1e3:.0f} ms;"
        f" {cost.utilisation:.0%} of a core, {cost.resident_mib:.0f} MiB; each second"
        f" {cost.per_second:,.0f} requests, {shots / seconds:,.0f} of them shots, and"
        f" {heard / seconds:,.0f} lines delivered; {BOTS_PER_SOCKET} players to a socket;"
        f" the generator took {cost.generator_utilisation:.0%} of a core",
    )


def results(seconds: float) -> Iterator[Row]:
    matches = round(seconds * _RESULTS_A_RUN_SECOND)
    with (
        populate(2 * matches) as population,
        population.daemon("battle.turn_seconds=120") as server,
        Players(server) as players,
    ):
        bots = players.enter(range(1, 2 * matches + 1), population.ticket)
        owners, guests, costs = bots[:matches], bots[matches:], []
        rooms = players.open_rooms(owners)
        for run in range(1, RUNS + 1):
            players.start_duels(owners, guests, rooms)
            players.settle()
            costs.append(_concede(server, players, dict(zip(owners, guests, strict=True))))
            with population.database() as database:
                [stored] = database.execute("SELECT count(*) FROM matches").fetchone()
            if stored != run * matches:
                raise AssertionError(f"{run * matches} results were announced, {stored} stored")
    cpu = spread([cost.microseconds / 1000 for cost in costs], ".2f", " ms of CPU")
    yield Row(
        "results through the daemon",
        spread([cost.per_second for cost in costs], ",.0f", " a second"),
        f"{cpu}; duels that one side leaves, {LOGINS_AT_ONCE} at a time, each with its replay",
    )


def _concede(server: Server, players: Players, guest_of: dict[Bot, Bot]) -> Cost:
    """End every duel, and count the 150s that the owners get."""
    meter, left_at = Meter(server), dict[Bot, float]()

    def announced(bot: Bot, message: RawMessage, now: float) -> None:
        if bot in guest_of:
            meter.delays.append(now - left_at.pop(bot))

    players.listeners[Code.RESULTS] = announced
    for owner, guest in guest_of.items():
        run_until(lambda: len(left_at) < LOGINS_AT_ONCE, players.pump)
        left_at[owner] = monotonic()
        players.request(guest, Code.LEAVE_ROOM)
    run_until(lambda: not left_at, players.pump)
    return meter.cost()


def growth(seconds: float) -> Iterator[Row]:
    small, large = (_costs_among(size, seconds) for size in _GROWTH_PLAYERS)
    fewer, more = (f"{size:,} players" for size in _GROWTH_PLAYERS)
    for work in small:
        notes = f"{small[work].figure}, then {large[work].figure}"
        yield Row(f"growth, {work}: {more} ÷ {fewer}", ratio(large[work], small[work]), notes)


def _costs_among(size: int, seconds: float) -> dict[str, Result]:
    """Everyone is in a room. Unless its name says otherwise, work comes at one rate."""
    accounts, random = size * _ACCOUNTS_PER_PLAYER, Random(0)
    with (
        populate(accounts) as population,
        population.daemon() as server,
        Players(server) as players,
    ):
        players.fill_rooms(players.enter(range(1, size + 1), population.ticket))
        players.settle()
        newcomers = count(size + 1)

        def logins() -> Cost:
            meter, first = Meter(server), next(newcomers)
            chosen = range(first, accounts, (accounts - size) // (2 * LOGINS_AT_ONCE))
            bots = players.enter(chosen, population.ticket, lambda _, s: meter.delays.append(s))
            cost = meter.cost()
            players.log_out(bots)
            return cost

        def pages(code: Code, pages: int, *board: str) -> Cost:
            meter = Meter(server)
            for bot in random.sample(players.bots, 2 * LOGINS_AT_ONCE):
                page = random.randrange(pages)
                players.request(bot, code, *board, page, then=lambda _, s: meter.delays.append(s))
                players.finish(but=ROOM_SIZE)
            players.settle()
            return meter.cost()

        works: dict[str, Callable[[], Cost]] = {
            "a message at the same rate each": lambda: steady_chat(server, players, seconds, 2),
            "a message at the same rate in all": lambda: steady_chat(
                server, players, seconds, size / _LINES_A_SECOND
            ),
            "a page of rooms": lambda: pages(Code.ROOMS, size // ROOM_SIZE // ROOMS_PER_PAGE),
            "a leaderboard page": lambda: pages(Code.LEADERBOARD, accounts // PAGE_SIZE, "rating"),
            "a login": logins,
        }
        return {name: median_cost(work) for name, work in works.items()}
