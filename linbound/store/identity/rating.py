"""Skill, as openskill estimates it from who beat whom."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull

STARTING_RATING = 1000
_RATING_PER_MU = 40
_MODEL = BradleyTerryFull()


class Skill(NamedTuple):
    """An estimate and its uncertainty."""

    mu: float
    sigma: float

    @property
    def rating(self) -> int:
        """The number that players see: a cautious estimate, so that luck tops no leaderboard."""
        return max(0, STARTING_RATING + round(_RATING_PER_MU * (self.mu - 3 * self.sigma)))

    def towards(self, other: "Skill", share: float) -> "Skill":
        """The skill that lies this share of the way to another."""
        return Skill(
            self.mu + (other.mu - self.mu) * share, self.sigma + (other.sigma - self.sigma) * share
        )


UNKNOWN_SKILL = Skill(_MODEL.mu, _MODEL.sigma)


class Contestant(NamedTuple):
    """A player of a rated match."""

    skill: Skill
    team: str
    won: bool
    deserted: bool


def rate(contestants: Sequence[Contestant]) -> list[Skill]:
    """Each contestant's skill after the match. A deserter loses to every other team."""
    teams = dict.fromkeys(each.team for each in contestants)
    winners = {each.team for each in contestants if each.won}
    places = {team: 0 if team in winners else 1 for team in teams}
    skills = _placed(contestants, places)
    for index, each in enumerate(contestants):
        if each.deserted:
            skills[index] = _placed(contestants, {**places, each.team: 2})[index]
        # Growing or shrinking doubt must not make a win cost rating, or a loss earn it.
        gain = skills[index].rating - each.skill.rating
        if gain < 0 if each.won else gain > 0:
            skills[index] = each.skill
    return skills


def _placed(contestants: Sequence[Contestant], places: Mapping[str, int]) -> list[Skill]:
    if len(set(places.values())) < 2:
        return [each.skill for each in contestants]
    teams = [
        [_MODEL.rating(*each.skill) for each in contestants if each.team == team] for team in places
    ]
    rated = _MODEL.rate(teams, ranks=list(places.values()))
    members = dict(zip(places, map(iter, rated), strict=True))
    in_order = [next(members[each.team]) for each in contestants]
    return [Skill(each.mu, each.sigma) for each in in_order]
