"""Finished matches, and what they paid."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection, bindparam, insert, select, update

from linbound.store import schema
from linbound.store.accounts import Account, lock
from linbound.store.errors import StoreError


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one player did. Gold and points are what the rules award, and may be negative."""

    account_id: int
    team: str
    won: bool
    damage: int
    gold: int
    points: int


@dataclass(frozen=True, slots=True)
class FinishedMatch:
    """A match to record. Its id is unique for as long as the database lives."""

    id: str
    map: str
    room_type: str
    finished_at: float
    players: tuple[Outcome, ...]


@dataclass(frozen=True, slots=True)
class Payout:
    """Exactly what an account gained or lost, and its state now."""

    account_id: int
    gold: int
    points: int
    account: Account


_PAID = select(*schema.match_players.c["account_id", "gold", "points"]).where(
    schema.match_players.c.match_id == bindparam("match")
)
_INSERT_MATCH = insert(schema.matches)
_INSERT_PLAYER = insert(schema.match_players)
_UPDATE_ACCOUNT = update(schema.accounts).where(schema.accounts.c.id == bindparam("account"))


def record(connection: Connection, match: FinishedMatch) -> list[Payout]:
    """Store a match and pay its players, once: a repeat only reports what was paid."""
    ids = [player.account_id for player in match.players]
    accounts = lock(connection, ids, match.finished_at)
    if len(accounts) != len(ids):
        raise StoreError(f"match {match.id} names an account twice, or one that does not exist")
    paid = {
        account_id: Payout(account_id, gold, points, accounts[account_id])
        for account_id, gold, points in connection.execute(_PAID, {"match": match.id})
    }
    if paid:
        return [paid[account_id] for account_id in ids]
    payouts = [_payout(player, accounts[player.account_id]) for player in match.players]
    _store(connection, match, payouts)
    return payouts


def _payout(outcome: Outcome, before: Account) -> Payout:
    gold = max(outcome.gold, -before.gold)
    points = max(outcome.points, -before.points)
    after = replace(
        before,
        gold=before.gold + gold,
        points=before.points + points,
        wins=before.wins + outcome.won,
        games=before.games + 1,
    )
    return Payout(before.id, gold, points, after)


def _store(connection: Connection, match: FinishedMatch, payouts: list[Payout]) -> None:
    connection.execute(
        _INSERT_MATCH,
        {
            "id": match.id,
            "map": match.map,
            "room_type": match.room_type,
            "finished_at": match.finished_at,
        },
    )
    connection.execute(
        _INSERT_PLAYER,
        [
            {
                "match_id": match.id,
                "account_id": player.account_id,
                "team": player.team,
                "won": player.won,
                "damage": player.damage,
                "gold": payout.gold,
                "points": payout.points,
            }
            for player, payout in zip(match.players, payouts, strict=True)
        ],
    )
    connection.execute(
        _UPDATE_ACCOUNT,
        [
            {
                "account": account.id,
                "gold": account.gold,
                "points": account.points,
                "wins": account.wins,
                "games": account.games,
            }
            for account in (payout.account for payout in payouts)
        ],
    )
