"""Skill, as openskill estimates it from who beat whom."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull

from linbound.game.match import Outcome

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


def rate(players: Sequence[Outcome], skills: Mapping[str, Skill]) -> dict[str, Skill]:
    """Each player's skill after a match, by login. A deserter loses to every other team."""
    places = _places(players)
    last = max(places.values(), default=0)
    new = _placed(players, skills, places)
    for each in players:
        login = each.login
        if each.deserted:
            new[login] = _placed(players, skills, {**places, each.team: last + 1})[login]
        # Growing or shrinking doubt must not make a win cost rating, or a loss earn it.
        gain = new[login].rating - skills[login].rating
        lost = each.deserted or places[each.team] == last
        if gain < 0 if each.victorious else lost and gain > 0:
            new[login] = skills[login]
    return new


def _places(players: Sequence[Outcome]) -> dict[str, int]:
    """Each team's place. Winners who were given none come first, and other such teams last."""
    placed = {
        each.team: each.place or 1
        for each in players
        if (each.place or each.won) and not each.deserted
    }
    last = max(placed.values(), default=0) + 1
    return {each.team: placed.get(each.team, last) for each in players}


def _placed(
    players: Sequence[Outcome], skills: Mapping[str, Skill], places: Mapping[str, int]
) -> dict[str, Skill]:
    if len(set(places.values())) < 2:
        return dict(skills)
    teams = [
        [_MODEL.rating(*skills[each.login], each.login) for each in players if each.team == team]
        for team in places
    ]
    rated = _MODEL.rate(teams, ranks=list(places.values()))
    return {str(each.name): Skill(each.mu, each.sigma) for team in rated for each in team}
