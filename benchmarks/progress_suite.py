"""Leaderboards, ranks, results and start-up among very many accounts."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import pairwise
from json import loads
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import monotonic, process_time, time
from typing import Any
from uuid import uuid4

from benchmarks import servers
from benchmarks.crowd import TICK, run_until
from benchmarks.report import Row
from benchmarks.servers import Server
from benchmarks.swarm import Bot, Swarm, plain_udp
from linbound.game import Outcome, Result
from linbound.runtime.workers import GroupingWorker
from linbound.server.matches.records import PAGE_SIZE
from linbound.store import ranks, results
from linbound.store.accounts import Account
from linbound.store.database import FILE_NAME, Database
from linbound.store.identity.rating import Skill
from linbound.store.ranks import Board
from linbound.store.results import FinishedMatch
from linbound.wire.codes import DEFAULT_GAME, Code
from linbound.wire.envelope import encode_payload, join_fields

SIZES = (100_000, 1_000_000)
_DEEDS: dict[str, Any] = {
    "gold": 100,
    "points": 3,
    "moves": 5,
    "role": "tank",
    "figures": {"damage": 900, "kills": 1, "deaths": 1, "shots": 5, "hits": 4},
}

# Everyone has played. The odd ids have one loss each, so half of each board is a single tie.
_ACCOUNTS = """
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?),
    players AS (
        SELECT n, printf('p%07d', n) AS name, (1 - n % 2) * (n * 7919 % 4999) AS earned FROM numbers
    )
    INSERT INTO accounts (id, login, key, skeleton, key_skeleton, gold, points, created_at, records)
    SELECT n, name, name, name, name, 10, 1001 + earned, 0, json_object('linbound', json_array(
        1 + earned / 2, earned / 3, 1 + earned, json_array(22 + earned / 200.0, 8 - earned / 1000.0)
    ))
    FROM players
"""
_ENTRIES = f"""
    INSERT INTO ranks
    SELECT 'linbound', ?, 0, ({ranks.TOP_SCORE} - {{score}}) << {ranks.ID_BITS} | id, 1
    FROM accounts ORDER BY 4
"""
_BANDS = """
    INSERT INTO ranks SELECT game, :board, :shift, band >> (:shift - :finer), sum(accounts)
    FROM ranks WHERE game = 'linbound' AND board = :board AND shift = :finer GROUP BY 4
"""


def progress(seconds: float) -> Iterator[Row]:
    for size in SIZES:
        with TemporaryDirectory() as folder:
            fill(Path(folder), size)
            yield from _serving(Path(folder), size, seconds)
            for players in 2, 8:
                yield _recording(Path(folder), size, players, seconds)


def fill(folder: Path, size: int) -> None:
    """Make a database of accounts that are all on both leaderboards."""
    Database.open(None, folder).close()
    with closing(sqlite3.connect(folder / FILE_NAME)) as database, database:
        database.create_function(
            "rating", 1, lambda records: Skill(*loads(records)[DEFAULT_GAME][3]).rating
        )
        database.execute(_ACCOUNTS, [size])
        for board, score in (Board.RATING, "rating(records)"), (Board.POINTS, "points"):
            database.execute(_ENTRIES.format(score=score), [board])
            for finer, shift in pairwise(reversed(ranks.SHIFTS)):
                database.execute(_BANDS, {"board": board, "shift": shift, "finer": finer})


def _serving(folder: Path, size: int, seconds: float) -> Iterator[Row]:
    random = Random(1)

    def page() -> list[object]:
        return [random.choice(list(Board)).name.lower(), random.randrange(size // PAGE_SIZE)]

    def player() -> list[object]:
        return [random.choice(list(Board)).name.lower(), f"p{random.randint(1, size):07}"]

    # A daemon's first start also makes its certificate.
    with servers.daemon(f"daemon.state_dir={folder}"):
        pass
    started = monotonic()
    with servers.daemon(f"daemon.state_dir={folder}") as server, _Asker(server) as asker:
        Bot(plain_udp(server)).wire.close()
        elapsed, cpu = monotonic() - started, server.cpu_seconds()
        yield Row(
            f"start to first answer, {size:,} accounts", f"{elapsed:.2f} s", f"{cpu:.2f} s of CPU"
        )
        asker.log_in(1)
        for work, ask in (
            ("leaderboard page", lambda: asker.expect(PAGE_SIZE + 1, Code.LEADERBOARD, page())),
            ("a player's rank", lambda: asker.expect(1, Code.RANK, player())),
        ):
            yield _timed(f"{work}, {size:,} accounts", server, ask, seconds)


class _Asker(Swarm):
    def expect(self, messages: int, code: Code, fields: list[object]) -> None:
        """Send a request, and wait for all the messages of its answer."""
        self.send(self.bots[0], encode_payload(code, join_fields(fields)))
        heard: list[object] = []
        run_until(lambda: len(heard) == messages, lambda: heard.extend(self._exchange(TICK)))


def _timed(work: str, server: Server, ask: Callable[[], None], seconds: float) -> Row:
    cpu, end, times = server.cpu_seconds(), monotonic() + seconds, list[float]()
    while (began := monotonic()) < end or len(times) < 2:
        ask()
        times.append(1000 * (monotonic() - began))
    cost = 1000 * (server.cpu_seconds() - cpu) / len(times)
    p99 = quantiles(times, n=100, method="inclusive")[-1]
    notes = f"round trip p50 {median(times):.1f} ms, p99 {p99:.1f} ms; picked at random"
    return Row(work, f"{cost:.2f} ms of CPU", notes)


def _recording(folder: Path, size: int, players: int, seconds: float) -> Row:
    random, recorded, together = Random(players), 0, GroupingWorker.MOST_TOGETHER
    with closing(Database.open(None, folder)) as database:

        def record() -> None:
            ids = random.sample(range(1, size + 1), players)
            owners = {str(id_): Account(id_, "", "", None, 0, 0, None) for id_ in ids}
            outcomes = tuple(
                Outcome(login, "AB"[seat % 2], seat % 2 == 0, **_DEEDS)
                for seat, login in enumerate(owners)
            )
            match = FinishedMatch(
                uuid4().hex, DEFAULT_GAME, "highlands", "solo", time(), Result(outcomes), owners
            )
            database.transact(results.record, match)

        began, cpu = monotonic(), process_time()
        while monotonic() < began + seconds:
            if failures := set(database.together([record] * together)) - {None}:
                raise AssertionError(failures)
            recorded += together
        rate, cost = recorded / (monotonic() - began), 1000 * (process_time() - cpu) / recorded
    work = f"results of {players} players, {size:,} accounts"
    notes = f"{rate:,.0f} a second, each on disk; the store alone, {together} to a commit"
    return Row(work, f"{cost:.2f} ms of CPU", notes)
