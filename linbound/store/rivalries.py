"""Who has beaten whom lately in each game, so that accounts cannot farm one another."""

from collections.abc import Collection
from typing import TypeAlias

from sqlalchemy import Connection, bindparam, delete, select

from linbound.store import bulk
from linbound.store.schema.progress import rivalries
from linbound.store.tickets import DAY

PAID_WINS = 5
ANYONE = 0  # The opponent under which walkovers are counted, since new guests cost nothing.

Win: TypeAlias = tuple[int, int]  # An account's id, and that of the account that it beat.

_OURS = rivalries.c.account_id.in_(bindparam("ids")) & (rivalries.c.game == bindparam("game"))
_LAPSED = rivalries.c.lapses_at <= bindparam("now")
_RECENT = select(rivalries).where(_OURS, rivalries.c.opponent_id.in_(bindparam("ids")) | _LAPSED)
_FORGET = delete(rivalries).where(_OURS, _LAPSED)
_STORE = (
    "INSERT INTO rivalries (account_id, game, opponent_id, wins, lapses_at) VALUES (?, ?, ?, ?, ?)"
    " ON CONFLICT (account_id, game, opponent_id)"
    " DO UPDATE SET wins = excluded.wins, lapses_at = excluded.lapses_at"
)


def count(connection: Connection, game: str, wins: Collection[Win], now: float) -> set[Win]:
    """Count wins of locked accounts, and return those past PAID_WINS in a day from the first."""
    if not wins:
        return set()
    players = {"ids": list({id_ for win in wins for id_ in win}), "game": game, "now": now}
    stored = connection.execute(_RECENT, players).all()
    recent = {(won, lost): (times, end) for won, _, lost, times, end in stored if end > now}
    if len(recent) < len(stored):
        connection.execute(_FORGET, players)
    earlier = {win: recent.get(win, (0, now + DAY)) for win in wins}
    rows = [(won, game, lost, times + 1, end) for (won, lost), (times, end) in earlier.items()]
    bulk.execute(connection, _STORE, rows)
    return {win for win, (times, _) in earlier.items() if times >= PAID_WINS}
