"""What a daemon has confirmed to its clients, and whether its database agrees."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from twisted.internet.defer import Deferred

from linbound.client import Client
from linbound.wire.event import Event
from linbound.wire.match_events import Results

# Each query gives the rows of one kind of receipt, as `Receipts.keep` is given them.
_STORED = {
    "account": "SELECT login FROM accounts",
    "password": "SELECT login FROM accounts WHERE password_hash IS NOT NULL",
    "trade": "SELECT login, item, ledger.gold FROM ledger JOIN accounts a ON a.id = account_id",
    "result": """
        SELECT match_id, login, p.gold, p.points
        FROM match_players p JOIN accounts a ON a.id = account_id""",
}
KINDS = tuple(_STORED)
# Each finds writes that were half applied, whether or not they were confirmed.
_HALF_APPLIED = {
    "an account's gold is not its rewards and trades": """
        SELECT id FROM accounts a WHERE gold !=
            (SELECT total(gold) FROM ledger WHERE account_id = a.id)
            + (SELECT total(gold) FROM match_players WHERE account_id = a.id)""",
    "an account's games are not its results and statistics": """
        SELECT id FROM (
            SELECT id, (SELECT total(json_extract(value, '$[0]')) FROM json_each(records)) AS games
            FROM accounts
        ) a
        WHERE games != (SELECT count(*) FROM match_players WHERE account_id = a.id)
            OR games != (SELECT total(games) FROM statistics WHERE account_id = a.id)""",
    "a duel has not two players": """
        SELECT id FROM matches m WHERE 2 !=
            (SELECT count(*) FROM match_players WHERE match_id = m.id)
            + (SELECT count(*) FROM match_computers WHERE match_id = m.id)""",
    "an item is owned but not paid for, or the reverse": """
        SELECT account_id FROM (
            SELECT account_id, item FROM holdings UNION ALL
            SELECT account_id, item FROM ledger
            WHERE deal != 'sale' AND id IN (SELECT max(id) FROM ledger GROUP BY account_id, item)
        ) GROUP BY account_id, item HAVING count(*) != 2""",
    "a guest has no ticket": """
        SELECT id FROM accounts
        WHERE password_hash IS NULL AND id NOT IN (SELECT account_id FROM tickets)""",
    "the file is damaged": "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'",
}


def open_database(state_dir: Path) -> closing[sqlite3.Connection]:
    url = f"{(state_dir / 'linbound.sqlite3').as_uri()}?mode=ro"
    return closing(sqlite3.connect(url, uri=True))


class Receipts:
    def __init__(self) -> None:
        self._kept: dict[str, Counter[tuple[object, ...]]] = {kind: Counter() for kind in KINDS}
        self._waiting = defaultdict[str, list[Deferred[None]]](list)

    def keep(self, kind: str, *row: object) -> None:
        self._kept[kind][row] += 1
        for waiter in self._waiting.pop(kind, ()):
            waiter.callback(None)

    def note_result(self, client: Client, event: Event) -> None:
        """A client that was away when its match ended is not told the match's id."""
        if isinstance(event, Results) and client.match and client.match.id:
            for each in event.players:
                if each.login == client.login:
                    self.keep("result", client.match.id, each.login, each.gold, each.points)

    def next(self, kind: str) -> Deferred[None]:
        """Fires as the next receipt of a kind arrives."""
        self._waiting[kind].append(waiter := Deferred[None]())
        return waiter

    def count(self, kind: str) -> int:
        return self._kept[kind].total()

    def __str__(self) -> str:
        return ", ".join(f"{self.count(kind):,} {kind}s" for kind in KINDS)

    def audit(self, state_dir: Path) -> Iterator[str]:
        """What is missing from a daemon's database, or half applied there. It only reads."""
        with open_database(state_dir) as database:
            for kind, query in _STORED.items():
                for row in self._kept[kind] - Counter(database.execute(query)):
                    yield f"a confirmed {kind} is lost: {row}"
            for fault, query in _HALF_APPLIED.items():
                for row in database.execute(query):
                    yield f"{fault}: {row[0]}"
