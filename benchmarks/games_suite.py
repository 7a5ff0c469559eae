"""A turn-based move and a real-time tick over WebSocket with TLS, beside other servers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benchmarks import servers
from benchmarks.comparison import OURS, Contender, colyseus_on_each_runtime, compare
from benchmarks.games import games_environment
from benchmarks.match_players import OurDuellists, OurRunners
from benchmarks.matches import Duellists, Duels, Races, Runners
from benchmarks.options import OPTIONS
from benchmarks.peers.boardgame import client as boardgame
from benchmarks.players import Players
from benchmarks.population import populate
from benchmarks.report import Result, Row, median_cost
from benchmarks.saturation import saturated_cost
from benchmarks.servers import Server
from benchmarks.wires import WebSocketWire
from benchmarks.workloads import warm_up

TABLES = 84  # Two at each stage of a draw.
MOVES_A_SECOND = 650
ARENAS = 25


def turns(seconds: float) -> Iterator[Row]:
    wanted = OPTIONS.choose(dict.fromkeys(["steady", "saturated"]))

    def measure(server: Server, duellists: Duellists[Any]) -> dict[str, Result]:
        duels, results = Duels(server, duellists, TABLES), {}
        warm_up(duels.play, seconds)
        if "steady" in wanted:
            steady = median_cost(lambda: duels.play(seconds, MOVES_A_SECOND))
            results[f"a move, {MOVES_A_SECOND} a second"] = steady
        if "saturated" in wanted:
            results["a move, saturated"] = saturated_cost(server, duels.play, seconds)
        return results

    peers = [
        Contender("boardgame.io", partial(boardgame.start, setting), f"sending {setting}")
        for setting in boardgame.SETTINGS
    ]
    return compare([Contender(OURS, _our_duellists), *peers], measure)


def ticks(seconds: float) -> Iterator[Row]:
    def measure(server: Server, runners: Runners[Any]) -> dict[str, Result]:
        races = Races(server, runners, ARENAS)
        warm_up(races.play, seconds)
        return {"a tick of eight": median_cost(lambda: races.play(seconds))}

    return compare([Contender(OURS, _our_runners), *colyseus_on_each_runtime("arena")], measure)


@contextmanager
def _our_duellists() -> Iterator[tuple[Server, OurDuellists]]:
    with (
        populate(2 * TABLES) as population,
        population.daemon(environment=games_environment()) as server,
        Players(server, WebSocketWire) as players,
    ):
        yield server, OurDuellists(players, population.ticket)


@contextmanager
def _our_runners() -> Iterator[tuple[Server, OurRunners]]:
    with (
        servers.daemon(environment=games_environment()) as server,
        OurRunners(server, WebSocketWire) as runners,
    ):
        yield server, runners
