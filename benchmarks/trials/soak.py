"""Churn on every service and carrier, under which memory must stay flat."""

from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from prometheus_client.parser import text_string_to_metric_families
from twisted.internet.task import deferLater

from benchmarks import servers
from benchmarks.games import games_environment
from benchmarks.servers import Server
from benchmarks.trials import duellists, passers_by
from benchmarks.trials.matrix_rooms import MatrixPlayers, StandInHomeserver
from benchmarks.trials.routes import routes_to
from benchmarks.trials.troubles import Troubles
from linbound.client import Trust

TABLES = 7
MATRIX_ROOMS = 3
MOST_GROWTH = 0.03
_HASTE = 3
# Crashed clients, and SQLite's cache of replays, must level off early for a leak to show.
_LOW_BOUNDS = ("linbound.idle_timeout=30", "battle.max_replays=100")
_EMPTYING_SECONDS = 8 * 60  # Sealed Bids plays seven rounds out by itself, a minute each.
_LINES, _SAMPLES_PER_LINE = 20, 10
_HELD = (
    "players_online",
    "connections",
    "rooms",
    "matches",
    "game_clients",
    "encrypted_peers",
    "tcp_connections",
)


async def soak(reactor: Any, minutes: float, troubles: Troubles) -> None:
    """Clients come and go on every service and carrier, and memory must stay flat."""
    settings: tuple[str, ...] = *duellists.SETTINGS, *passers_by.SETTINGS, *_LOW_BOUNDS
    homeserver = StandInHomeserver(reactor)
    settings += "matrix.enabled=yes", f"matrix.homeserver={homeserver.url}"
    with TemporaryDirectory() as folder, ExitStack() as leaving:
        Path(folder, "matrix-token").write_text("trial")
        settings += (f"daemon.state_dir={folder}",)
        server = leaving.enter_context(servers.daemon(*settings, environment=games_environment()))
        trust = Trust(pins=Path(folder, "pins"))
        players = duellists.Duellists(reactor, troubles, _HASTE)
        players.routes = routes_to(server, "linbound", trust)
        others = passers_by.PassersBy(reactor, server, trust)
        visits = [players.visit] * TABLES + [others.netgame, others.winter] * 3
        visits += [others.pages, others.rendezvous]
        visits += [partial(players.visit, game) for game in duellists.EXAMPLE_GAMES]
        visits += [MatrixPlayers(reactor, homeserver, others.visits).visit] * MATRIX_ROOMS
        cpu, own_cpu = server.cpu_seconds(), process_time()
        with troubles.alongside(*map(troubles.repeat, visits)):
            mib = await _sample_memory(reactor, server, minutes, players)
        cpu, own_cpu = server.cpu_seconds() - cpu, process_time() - own_cpu
        seconds = minutes * 60
        print(f"LinBound logins: {_listed(players.visits)}")
        print(f"tables: {_listed(players.tables)}")
        print(f"other visits: {_listed(others.visits)}")
        print(f"confirmed: {players.receipts}")
        print(f"share of a core: daemon {cpu / seconds:.0%}, clients {own_cpu / seconds:.0%}")
        _judge_memory(mib, troubles)
        troubles.require(players.tally.matches_finished, "no match was finished")
        for game in duellists.EXAMPLE_GAMES:
            troubles.require(players.tables[game], f"no match of {game} was played")
        troubles.require(others.visits["matrix"], "no game was finished in Matrix")
        troubles.counts.update(players.receipts.audit(Path(folder)))
        await _see_it_empty(reactor, server, troubles)
        troubles.read_log(server)


async def _sample_memory(
    reactor: Any, server: Server, minutes: float, players: duellists.Duellists
) -> list[float]:
    print("| minute | MiB | descriptors | online | logins | matches |\n" + "|---" * 6 + "|")
    mib = []
    for line in range(1, _LINES + 1):
        for _ in range(_SAMPLES_PER_LINE):
            await deferLater(reactor, minutes * 60 / _LINES / _SAMPLES_PER_LINE)
            mib.append(server.resident_bytes() / 2**20)
        descriptors = len(list(Path(f"/proc/{server.pid}/fd").iterdir()))
        online = (await _held(reactor, server))["players_online"]
        print(
            f"| {minutes * line / _LINES:.1f} | {median(mib[-_SAMPLES_PER_LINE:]):.1f} "
            f"| {descriptors} | {online} | {players.visits.total():,} "
            f"| {players.tally.matches_finished:,} |",
            flush=True,
        )
    return mib


def _judge_memory(mib: list[float], troubles: Troubles) -> None:
    """The first quarter is left to fill caches."""
    quarter = len(mib) // 4
    early, late = median(mib[quarter : 2 * quarter]), median(mib[-quarter:])
    growth = late / early - 1
    print(f"memory: {early:.1f} MiB in the second quarter, {late:.1f} in the last ({growth:+.1%})")
    troubles.require(growth <= MOST_GROWTH, f"memory grew by more than {MOST_GROWTH:.0%}")


async def _see_it_empty(reactor: Any, server: Server, troubles: Troubles) -> None:
    """Every client has just vanished without a word."""
    for seconds in range(_EMPTYING_SECONDS):
        if not (held := await _held(reactor, server)):
            print(f"no player, room or connection remains {seconds} s after the clients vanish")
            return
        await deferLater(reactor, 1)
    troubles.note(f"after all had left, the daemon held {_listed(held)}")


async def _held(reactor: Any, server: Server) -> Counter[str]:
    port = server.logged_port("metrics listens on HTTP")
    page = await passers_by.fetch(reactor, port, "/metrics")
    families = {each.name: each for each in text_string_to_metric_families(page.decode())}
    return +Counter(
        {name: sum(int(s.value) for s in families[f"linbound_{name}"].samples) for name in _HELD}
    )


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))
