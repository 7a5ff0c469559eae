"""Finished matches, and what they paid."""

from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection, bindparam, insert, select

from linbound.identity.rating import UNKNOWN_SKILL, Contestant, Skill, rate
from linbound.store import accounts, rivalries, schema, upserts
from linbound.store.accounts import Account
from linbound.store.errors import StoreError
from linbound.store.schema.progress import match_computers, statistics


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one player did. Gold and points are what the rules award, and may be negative."""

    account_id: int
    team: str
    won: bool
    damage: int
    gold: int
    points: int
    kills: int = 0
    deaths: int = 0
    shots: int = 0
    hits: int = 0
    deserted: bool = False
    mobile: str = ""

    @property
    def victorious(self) -> bool:
        """A deserter loses, even if the team goes on to win."""
        return self.won and not self.deserted


@dataclass(frozen=True, slots=True)
class ComputerOutcome:
    """How a computer player did."""

    login: str
    team: str
    won: bool
    damage: int


@dataclass(frozen=True, slots=True)
class FinishedMatch:
    """A match to record, unrated if it has computers. Its id is unique for the database's life."""

    id: str
    map: str
    room_type: str
    finished_at: float
    players: tuple[Outcome, ...]
    computers: tuple[ComputerOutcome, ...] = ()


@dataclass(frozen=True, slots=True)
class Payout:
    """Exactly what an account gained or lost, and its state now.

    `rating` is None if the match was not rated. Repeated wins bring `paid_percent` under 100.
    """

    account_id: int
    gold: int
    points: int
    account: Account
    rating: int | None = None
    paid_percent: int = 100


_PAID = select(
    *schema.match_players.c["account_id", "gold", "points", "rating", "paid_percent"]
).where(schema.match_players.c.match_id == bindparam("match"))
_INSERT_MATCH = insert(schema.matches)
_INSERT_PLAYER = insert(schema.match_players)
_INSERT_COMPUTER = insert(match_computers)
_ADD_STATISTICS = upserts.adding(statistics)


def record(connection: Connection, match: FinishedMatch) -> list[Payout]:
    """Store a match and pay its players, once: a repeat only reports what was paid.

    An account that was deleted during the match is left out, and has no payout.
    """
    before = accounts.lock(
        connection, [each.account_id for each in match.players], match.finished_at
    )
    match = replace(match, players=tuple(p for p in match.players if p.account_id in before))
    ids = [player.account_id for player in match.players]
    if len(before) != len(ids):
        raise StoreError(f"match {match.id} names an account twice")
    if not ids:
        return []
    paid = {
        id_: Payout(id_, gold, points, before[id_], rating, percent)
        for id_, gold, points, rating, percent in connection.execute(_PAID, {"match": match.id})
    }
    if paid:
        return [paid[account_id] for account_id in ids]
    percents = _paid_percents(connection, match)
    payouts = [
        _payout(player, before[player.account_id], skill, percent)
        for player, skill, percent in zip(
            match.players, _skills(match, before), percents, strict=True
        )
    ]
    _store(connection, match, payouts)
    accounts.save(connection, before.values(), [payout.account for payout in payouts])
    return payouts


def _paid_percents(connection: Connection, match: FinishedMatch) -> list[int]:
    """For each player, the share of opponents against whom this result is still new."""
    opponents = {
        player: [other for other in match.players if other.team != player.team]
        for player in match.players
    }
    # Losing together pays for damage and kills too, so it counts as a win over each other.
    wins = [
        (player.account_id, other.account_id)
        for player, others in opponents.items()
        for other in others
        if not other.victorious
    ]
    repeated = set(map(frozenset, rivalries.count(connection, wins, match.finished_at)))
    percents = []
    for player, others in opponents.items():
        new = sum({player.account_id, other.account_id} not in repeated for other in others)
        percents.append(100 * new // len(others) if others else 100)
    return percents


def _skills(match: FinishedMatch, before: dict[int, Account]) -> list[Skill] | list[None]:
    if match.computers:
        return [None] * len(match.players)
    return rate(
        [
            Contestant(
                before[each.account_id].skill or UNKNOWN_SKILL,
                each.team,
                each.victorious,
                each.deserted,
            )
            for each in match.players
        ]
    )


def _payout(outcome: Outcome, before: Account, earned: Skill | None, percent: int) -> Payout:
    def paid(award: int, balance: int) -> int:
        return award * percent // 100 if award > 0 else max(award, -balance)

    gold, points = paid(outcome.gold, before.gold), paid(outcome.points, before.points)
    skill, rating = before.skill, None
    if earned is not None and percent:
        skill = (skill or UNKNOWN_SKILL).towards(earned, percent / 100)
        rating = skill.rating - before.rating
    after = replace(
        before,
        gold=before.gold + gold,
        points=before.points + points,
        wins=before.wins + outcome.victorious,
        games=before.games + 1,
        skill=skill,
    )
    return Payout(before.id, gold, points, after, rating, percent)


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
                "number": payout.account.games,
                "team": player.team,
                "mobile": player.mobile,
                "won": player.victorious,
                "deserted": player.deserted,
                "damage": player.damage,
                "kills": player.kills,
                "gold": payout.gold,
                "points": payout.points,
                "rating": payout.rating,
                "paid_percent": payout.paid_percent,
            }
            for player, payout in zip(match.players, payouts, strict=True)
        ],
    )
    if match.computers:
        connection.execute(
            _INSERT_COMPUTER,
            [
                {"match_id": match.id, "seat": seat, **asdict(computer)}
                for seat, computer in enumerate(match.computers)
            ],
        )
    connection.execute(
        _ADD_STATISTICS,
        [
            {
                "account_id": player.account_id,
                "mobile": player.mobile,
                "games": 1,
                "wins": int(player.victorious),
                "desertions": int(player.deserted),
                "damage": player.damage,
                "kills": player.kills,
                "deaths": player.deaths,
                "shots": player.shots,
                "hits": player.hits,
            }
            for player in match.players
        ],
    )
