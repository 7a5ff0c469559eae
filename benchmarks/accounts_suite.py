"""Whether a page of `linbound admin accounts` takes longer as the accounts grow in number."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.population import Population, login_of
from benchmarks.report import Row
from linbound.ops.admin.control import ask
from linbound.store.database import Database

_FEW, _MANY = 1000, 1_000_000
_PAGE = 50
_PAGES_A_SECOND = 50
_ACCOUNTS = """
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?),
    players AS (SELECT n, printf('p%07d', n) AS name FROM numbers)
    INSERT INTO accounts
        (id, login, key, skeleton, key_skeleton, password_hash, gold, points, created_at)
    SELECT n, name, name, name, name, 'a hash', 10, 1000, 0 FROM players
"""
_SEEN = "INSERT INTO last_seen (account_id, seen_at) SELECT id, id FROM accounts"


def accounts(seconds: float) -> Iterator[Row]:
    count = max(1, round(seconds * _PAGES_A_SECOND))
    with _served(_FEW) as few, _served(_MANY) as many:
        for kind in "list", "search", "a late page of a search":
            # Taken in turns, so that whatever else the machine does slows both alike.
            pairs = [
                (_time(few, _FEW, kind, at / count), _time(many, _MANY, kind, at / count))
                for at in range(count)
            ]
            small, large = map(median, zip(*pairs, strict=True))
            yield Row(
                f"admin accounts, {kind}: {_MANY:,} accounts ÷ {_FEW:,}",
                f"{large / small:.2f}×",
                f"{large:.1f} ms against {small:.1f} ms for {_PAGE} rows",
            )


@contextmanager
def _served(size: int) -> Iterator[Path]:
    """The state folder of a running daemon. Its accounts are on no board, which is far quicker."""
    with TemporaryDirectory() as name:
        population = Population(Path(name), "")
        Database.open(None, population.folder).close()
        with population.database() as database:
            database.execute(_ACCOUNTS, [size])
            database.execute(_SEEN)
        with population.daemon("retention.daily_backups=0"):
            yield population.folder


def _time(folder: Path, size: int, kind: str, depth: float) -> float:
    """The milliseconds for a page that lies this far through the list, by the control socket."""
    first = 100 * (1 + int(depth * (size // 100 - 1)))
    before, hundred = login_of(first - 1), login_of(first)[:-2]
    search, after = {"list": ("", before), "search": (hundred, "")}.get(kind, ("p", before))
    started = perf_counter()
    rows = ask(folder, "accounts", {"search": search, "after": after, "limit": _PAGE})
    took = perf_counter() - started
    if [row["login"] for row in rows] != [login_of(first + each) for each in range(_PAGE)]:
        raise AssertionError(f"the page after {before} has the wrong accounts")
    return 1000 * took
