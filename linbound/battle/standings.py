"""Who is winning, in each type of room."""

from collections import Counter
from collections.abc import Collection, Iterable

from linbound.battle.balance import RoomTypes
from linbound.battle.fighter import Fighter
from linbound.battle.terms import RoomType
from linbound.wire.match_events import Score, TeamScore


class Standings:
    """`solo` and `duo`: the dead stay dead, and the last team in play wins."""

    def __init__(self, players: Collection[Fighter]) -> None:
        self._players = players
        self.given_up: set[str] = set()
        self.scores: dict[str, int] = {}

    @property
    def over(self) -> bool:
        """Whether the match is decided."""
        return len(self._teams_in_play()) < 2

    @property
    def winner(self) -> str | None:
        """Once it is over, the team that won, if any did."""
        return min(self._teams_in_play(), default=None)

    def count_death(self, team: str) -> None:
        """Note that one of a team has died."""

    def count_target(self, team: str, value: int) -> None:
        """Note that a team has burst a target."""

    def is_out(self, team: str) -> bool:
        """Whether a team has lost even though some of it may live."""
        return False

    def is_beaten(self, player: Fighter) -> bool:
        """Whether opponents' own play has taken them at least half way to defeating a player."""
        return player.killed_by_opponent or 2 * player.damage_from_opponents >= player.first_life

    def brings_back(self, draining: bool) -> bool:
        """Whether a player who dies now drops back in."""
        return False

    def describe(self) -> Score | None:
        """The event that tells the score, if one is kept."""
        return None

    def _teams_in_play(self) -> set[str]:
        return {player.team for player in self._players if player.in_play}


class SharedLives(Standings):
    """`multi`: each death costs the team a life, and with its last it is out."""

    def __init__(self, players: Collection[Fighter], spare_lives: int) -> None:
        super().__init__(players)
        sizes = Counter(player.team for player in players)
        self.scores = {team: sizes[team] + spare_lives for team in sorted(sizes)}

    def count_death(self, team: str) -> None:
        self.scores[team] = max(self.scores[team] - 1, 0)

    def is_out(self, team: str) -> bool:
        return not self.scores[team]

    def brings_back(self, draining: bool) -> bool:
        return True

    def describe(self) -> Score:
        return Score("lives", 0, _rows(self.scores.items()))


class RaceForPoints(Standings):
    """`points`: the first team to the goal wins, or the one ahead when no other can catch up."""

    def __init__(self, players: Collection[Fighter], goal: int) -> None:
        super().__init__(players)
        self._goal = goal
        self.scores = dict.fromkeys(sorted({player.team for player in players}), 0)

    @property
    def over(self) -> bool:
        return max(self.scores.values()) >= self._goal or self._teams_in_play() <= {self.winner}

    @property
    def winner(self) -> str | None:
        staying = {player.team for player in self._players if not player.deserted} - self.given_up
        best = max((self.scores[team] for team in staying), default=0)
        leaders = [team for team in staying if self.scores[team] == best]
        return leaders[0] if len(leaders) == 1 else None

    def count_target(self, team: str, value: int) -> None:
        self.scores[team] = max(self.scores[team] + value, 0)

    def is_beaten(self, player: Fighter) -> bool:
        best = max(points for team, points in self.scores.items() if team != player.team)
        return 2 * best >= self._goal or super().is_beaten(player)

    def brings_back(self, draining: bool) -> bool:
        return not draining

    def describe(self) -> Score:
        return Score("points", self._goal, _rows(self.scores.items()))


def standings_for(kind: RoomType, players: Collection[Fighter], figures: RoomTypes) -> Standings:
    """The standings as a match of this type begins."""
    if kind is RoomType.MULTI:
        return SharedLives(players, figures.spare_lives)
    if kind is RoomType.POINTS:
        return RaceForPoints(players, figures.points_to_win)
    return Standings(players)


def _rows(amounts: Iterable[tuple[str, int]]) -> tuple[TeamScore, ...]:
    return tuple(map(TeamScore._make, amounts))
