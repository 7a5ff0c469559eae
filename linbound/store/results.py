"""Finished matches, and what they paid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from sqlalchemy import Connection, bindparam, select

from linbound.game.match import Outcome, Result
from linbound.store import accounts, bulk, rivalries, upserts
from linbound.store.accounts import Account, GameRecord
from linbound.store.errors import StoreError
from linbound.store.identity.rating import UNKNOWN_SKILL, Skill, rate
from linbound.store.schema.core import match_players, matches
from linbound.store.schema.progress import statistics


class PairingKey(NamedTuple):
    """One call of a tournament's pairing. A report on an earlier attempt is ignored."""

    tournament: int
    number: int
    attempt: int


class RatedAccount(Protocol):
    """What a result needs of an account, which may have been deleted since its match began."""

    @property
    def id(self) -> int: ...

    def skill_in(self, game: str) -> Skill | None: ...


@dataclass(frozen=True, slots=True)
class FinishedMatch:
    """A match to record. Its id is unique for the database's life.

    `accounts` are by login, as they were when the match began. A player who has none is a
    computer. The id opens the replay, so histories keep that of a `private` match from outsiders.
    """

    id: str
    game: str
    map: str
    mode: str
    finished_at: float
    result: Result
    accounts: Mapping[str, RatedAccount]
    private: bool = False
    pairing: PairingKey | None = None


@dataclass(frozen=True, slots=True)
class Payout:
    """Exactly what the player who was called `login` gained or lost, and their account now.

    `rating` is None if the match was not rated. `paid_percent` is 0 if it was not really played,
    and under 100 after repeated wins.
    """

    login: str
    account: Account
    gold: int
    points: int
    rating: int | None
    paid_percent: int


_PAID = select(*match_players.c["account_id", "gold", "points", "rating", "paid_percent"]).where(
    match_players.c.match_id == bindparam("match")
)
_INSERT_MATCH = upserts.unless_present(matches)
_INSERT_PLAYER = (
    "INSERT INTO match_players (match_id, team, won, place, figures, role, deserted, game,"
    f" account_id, number, gold, points, rating, paid_percent) VALUES (?{', ?' * 13})"
)
_INSERT_COMPUTER = (
    "INSERT INTO match_computers (match_id, team, won, place, figures, seat, login)"
    " VALUES (?, ?, ?, ?, ?, ?, ?)"
)
_TOTALS = select(*statistics.c["account_id", "role", "figures"]).where(
    statistics.c.account_id.in_(bindparam("ids")), statistics.c.game == bindparam("game")
)
_ADD_TOTALS = (
    "INSERT INTO statistics AS old (account_id, game, role, games, wins, desertions, figures)"
    " VALUES (?, ?, ?, 1, ?, ?, ?) ON CONFLICT (account_id, game, role) DO UPDATE"
    " SET games = old.games + 1, wins = old.wins + excluded.wins,"
    " desertions = old.desertions + excluded.desertions, figures = excluded.figures"
)


def record(connection: Connection, match: FinishedMatch) -> list[Payout]:
    """Store a match and pay its players, once: a repeat only reports what was paid.

    An account that has been deleted has no payout, and makes no difference to the others'.
    """
    people = [each for each in match.result.outcomes if each.login in match.accounts]
    ids = {each.login: match.accounts[each.login].id for each in people}
    if len(set(ids.values())) != len(people):
        raise StoreError(f"match {match.id} names an account twice")
    locked = accounts.lock(connection, ids.values(), match.finished_at)
    before = {login: locked[id_] for login, id_ in ids.items() if id_ in locked}
    if not before:
        return []
    row = {column.name: getattr(match, column.name) for column in matches.c}
    if not connection.execute(_INSERT_MATCH, row).all():
        paid = {id_: rest for id_, *rest in connection.execute(_PAID, {"match": match.id})}
        return [Payout(login, account, *paid[account.id]) for login, account in before.items()]

    remaining = [each for each in people if each.login in before]
    percents = _paid_percents(connection, match, remaining, ids)
    is_rated = match.result.rated and len(people) == len(match.result.outcomes)
    skills = _new_skills(match, {**match.accounts, **before}) if is_rated else {}
    payouts = [
        _pay(match.game, each, before[each.login], skills.get(each.login), percents.get(each.login))
        for each in remaining
    ]
    _add_to_history(connection, match, remaining, payouts)
    _add_to_careers(connection, match.game, {ids[each.login]: each for each in remaining})
    accounts.save(connection, before.values(), [payout.account for payout in payouts])
    return payouts


def _paid_percents(
    connection: Connection, match: FinishedMatch, remaining: list[Outcome], ids: dict[str, int]
) -> dict[str, int]:
    """For each who played against someone, the share of them against whom this result is new."""
    played = [each for each in match.result.outcomes if each.login in ids and each.played]
    pairings = [
        (player, [other for other in played if other.team != player.team])
        for player in remaining
        if player.played
    ]
    # A draw pays both sides, so it counts as a win over each other.
    wins = [
        (ids[player.login], ids[other.login])
        for player, others in pairings
        for other in others
        if not other.victorious
    ]
    wins += [
        (ids[player.login], rivalries.ANYONE)
        for player, others in pairings
        if others and _is_walkover(match, player)
    ]
    repeated = set(map(frozenset, rivalries.count(connection, match.game, wins, match.finished_at)))
    teams = {each.team for each in match.result.outcomes if each.login in ids}
    computer_teams = {each.team for each in match.result.outcomes if each.login not in ids}
    percents = {}
    for player, others in pairings:
        if not player.moves or {ids[player.login], rivalries.ANYONE} in repeated:
            continue
        if others:
            new = sum({ids[player.login], ids[other.login]} not in repeated for other in others)
            percents[player.login] = 100 * new // len(others)
        elif computer_teams - {player.team} or teams == {player.team}:
            percents[player.login] = 100  # Computers give no match away, and co-op has no opponent.
    return percents


def _is_walkover(match: FinishedMatch, player: Outcome) -> bool:
    """Whether a player came out ahead of opponents, or level, only because they gave up."""
    behind = [
        other
        for other in match.result.outcomes
        if other.team != player.team and not other.victorious
        if other.deserted or not (other.place and player.place) or other.place >= player.place
    ]
    return bool(behind) and not any(
        other.played and (other.beaten or (other.place is not None and not other.deserted))
        for other in behind
    )


def _new_skills(match: FinishedMatch, owners: Mapping[str, RatedAccount]) -> dict[str, Skill]:
    """A gain is worked out among those who played, so that idle accounts cannot add to it."""
    old = {login: owner.skill_in(match.game) or UNKNOWN_SKILL for login, owner in owners.items()}
    everyone = match.result.outcomes
    new, played = rate(everyone, old), [each for each in everyone if each.played]
    if len(played) < len(everyone):
        among_played = rate(played, old)
        for each in played:
            if each.victorious or new[each.login].rating > old[each.login].rating:
                new[each.login] = among_played[each.login]
    return new


def _pay(
    game: str, outcome: Outcome, before: Account, earned: Skill | None, percent: int | None
) -> Payout:
    """With no percent, the match was not really played: nothing is gained, and a loss stands."""
    old, old_rating = before.record_in(game), before.rating_in(game)
    rated_percent = percent
    if percent is None:
        gains = outcome.victorious or (earned is not None and earned.rating > old_rating)
        percent, rated_percent = 0, 0 if gains else 100

    def paid(award: int, balance: int) -> int:
        return award * percent // 100 if award > 0 else max(award, -balance)

    gold, points = paid(outcome.gold, before.gold), paid(outcome.points, before.points)
    skill, rating = old.skill, None
    if earned is not None and rated_percent:
        skill = (skill or UNKNOWN_SKILL).towards(earned, rated_percent / 100)
        rating = skill.rating - old_rating
    new = GameRecord(old.games + 1, old.wins + outcome.victorious, old.points + points, skill)
    records = {**before.records, game: new}
    after = replace(before, gold=before.gold + gold, points=before.points + points, records=records)
    return Payout(outcome.login, after, gold, points, rating, percent)


def _add_to_history(
    connection: Connection, match: FinishedMatch, people: Sequence[Outcome], payouts: list[Payout]
) -> None:
    def shown(player: Outcome) -> tuple[object, ...]:
        figures = bulk.as_json(dict(player.figures))
        return match.id, player.team, player.victorious, player.place, figures

    rows = []
    for player, paid in zip(people, payouts, strict=True):
        entry = match.game, paid.account.id, paid.account.records[match.game].games
        pay = paid.gold, paid.points, paid.rating, paid.paid_percent
        rows.append((*shown(player), player.role, player.deserted, *entry, *pay))
    bulk.execute(connection, _INSERT_PLAYER, rows)
    computers = (each for each in match.result.outcomes if each.login not in match.accounts)
    rows = [(*shown(each), seat, each.login) for seat, each in enumerate(computers)]
    bulk.execute(connection, _INSERT_COMPUTER, rows)


def _add_to_careers(connection: Connection, game: str, players: dict[int, Outcome]) -> None:
    """Add outcomes, by account id, to the totals for their roles. The accounts must be locked."""
    stored = connection.execute(_TOTALS, {"ids": list(players), "game": game})
    earlier = {id_: figures for id_, role, figures in stored if role == players[id_].role}
    rows = []
    for id_, each in players.items():
        sums = earlier.get(id_, {})
        sums |= {name: sums.get(name, 0) + amount for name, amount in each.figures.items()}
        counts = int(each.victorious), int(each.deserted)
        rows.append((id_, game, each.role, *counts, bulk.as_json(sums)))
    bulk.execute(connection, _ADD_TOTALS, rows)
