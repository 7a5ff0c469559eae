"""Finished matches, and what they paid."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection, bindparam, insert, select

from linbound.store import accounts, rivalries, schema, upserts
from linbound.store.accounts import Account
from linbound.store.errors import StoreError
from linbound.store.identity.rating import UNKNOWN_SKILL, Contestant, Skill, rate
from linbound.store.schema.progress import match_computers, statistics

ENOUGH_MOVES = 3


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one player did. Gold and points are what the rules award, and may be negative.

    `moves` and `passes` count the turns that the player used and let go by. `beaten` says that
    opponents defeated the player, or were well on the way, by their own play. `skill` is as the
    match began, and stands in for the account's if that has been deleted.
    """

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
    moves: int = ENOUGH_MOVES
    passes: int = 0
    beaten: bool = False
    skill: Skill | None = None

    @property
    def victorious(self) -> bool:
        """A deserter loses, even if the team goes on to win."""
        return self.won and not self.deserted

    @property
    def played(self) -> bool:
        """Whether the player made enough moves, or was making them when play cut that short."""
        if self.moves >= ENOUGH_MOVES:
            return True
        if self.victorious:
            return self.kills > 0 or self.moves >= self.passes
        return self.beaten and (self.moves > 0 or not (self.passes or self.deserted))


@dataclass(frozen=True, slots=True)
class ComputerOutcome:
    """How a computer player did."""

    login: str
    team: str
    won: bool
    damage: int


@dataclass(frozen=True, slots=True)
class FinishedMatch:
    """A match to record, unrated if it has computers. Its id is unique for the database's life.

    The id opens the replay, so histories keep that of a `private` match from outsiders.
    """

    id: str
    map: str
    room_type: str
    finished_at: float
    players: tuple[Outcome, ...]
    computers: tuple[ComputerOutcome, ...] = ()
    private: bool = False


@dataclass(frozen=True, slots=True)
class Payout:
    """Exactly what an account gained or lost, and its state now.

    `rating` is None if the match was not rated. `paid_percent` is 0 if it was not really played,
    and under 100 after repeated wins.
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

    An account that has been deleted has no payout, and makes no difference to the others'.
    """
    ids = [player.account_id for player in match.players]
    if len(set(ids)) != len(ids):
        raise StoreError(f"match {match.id} names an account twice")
    before = accounts.lock(connection, ids, match.finished_at)
    remaining = tuple(player for player in match.players if player.account_id in before)
    if not remaining:
        return []
    paid = {
        id_: Payout(id_, gold, points, before[id_], rating, percent)
        for id_, gold, points, rating, percent in connection.execute(_PAID, {"match": match.id})
    }
    if paid:
        return [paid[player.account_id] for player in remaining]
    percents = _paid_percents(connection, match, remaining)
    skills = {} if match.computers else _skills(match.players, before)
    payouts = [
        _payout(each, before[each.account_id], skills.get(each), percents.get(each))
        for each in remaining
    ]
    _store(connection, replace(match, players=remaining), payouts)
    accounts.save(connection, before.values(), [payout.account for payout in payouts])
    return payouts


def _paid_percents(
    connection: Connection, match: FinishedMatch, remaining: Sequence[Outcome]
) -> dict[Outcome, int]:
    """For each who played against someone, the share of them against whom this result is new."""
    played = [each for each in match.players if each.played]
    opponents = {
        player: [other for other in played if other.team != player.team]
        for player in remaining
        if player.played
    }
    # Losing together pays for damage and kills too, so it counts as a win over each other.
    wins = [
        (player.account_id, other.account_id)
        for player, others in opponents.items()
        for other in others
        if not other.victorious
    ]
    repeated = set(map(frozenset, rivalries.count(connection, wins, match.finished_at)))
    teams = {each.team for each in match.players}
    computer_teams = {each.team for each in match.computers}
    percents = {}
    for player, others in opponents.items():
        if not player.moves:
            continue
        if others:
            new = sum({player.account_id, other.account_id} not in repeated for other in others)
            percents[player] = 100 * new // len(others)
        elif computer_teams - {player.team} or teams == {player.team}:
            percents[player] = 100  # Computers give no match away, and co-op has no opponent.
    return percents


def _skills(players: Sequence[Outcome], before: dict[int, Account]) -> dict[Outcome, Skill]:
    """A win is rated among those who played, so that idle accounts cannot make it an upset."""

    def rated_among(some: Sequence[Outcome]) -> dict[Outcome, Skill]:
        contestants = [
            Contestant(
                before.get(each.account_id, each).skill or UNKNOWN_SKILL,
                each.team,
                each.victorious,
                each.deserted,
            )
            for each in some
        ]
        return dict(zip(some, rate(contestants), strict=True))

    skills, played = rated_among(players), [each for each in players if each.played]
    if len(played) < len(players):
        skills |= {each: skill for each, skill in rated_among(played).items() if each.victorious}
    return skills


def _payout(outcome: Outcome, before: Account, earned: Skill | None, percent: int | None) -> Payout:
    """With no percent, the match was not really played: nothing is gained, and a loss stands."""
    rated_percent = percent
    if percent is None:
        percent, rated_percent = 0, 0 if outcome.victorious else 100

    def paid(award: int, balance: int) -> int:
        return award * percent // 100 if award > 0 else max(award, -balance)

    gold, points = paid(outcome.gold, before.gold), paid(outcome.points, before.points)
    skill, rating = before.skill, None
    if earned is not None and rated_percent:
        skill = (skill or UNKNOWN_SKILL).towards(earned, rated_percent / 100)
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
            "private": match.private,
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
