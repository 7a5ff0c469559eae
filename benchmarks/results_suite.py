"""How fast a daemon ends matches and saves their results."""

from collections.abc import Iterator
from time import monotonic

from benchmarks.crowd import run_until
from benchmarks.players import Players
from benchmarks.population import populate
from benchmarks.report import RUNS, Row, spread
from benchmarks.servers import Server
from benchmarks.swarm import LOGINS_AT_ONCE, Bot
from benchmarks.workloads import Cost, Meter
from linbound.wire.codes import Code
from linbound.wire.envelope import RawMessage

_RESULTS_A_RUN_SECOND = 500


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
    """End every duel, and count the results that the owners get."""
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
