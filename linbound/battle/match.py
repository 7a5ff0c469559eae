"""A `solo` match: whose turn it is, what they may do, and who wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import ceil
from random import Random

from linbound.battle.balance import SUPER_SHOT, WEAPONS, Balance
from linbound.battle.ballistics import MAX_ANGLE, MAX_POWER
from linbound.battle.player import Player
from linbound.battle.rewards import penalize, penalize_shot, reward, reward_shot
from linbound.battle.spawns import MAX_PLAYERS, choose_spawns
from linbound.battle.sudden_death import SuddenDeathKind, escalate
from linbound.battle.terms import Entrant, MatchRules, Tally
from linbound.battle.terrain import Mask, Terrain
from linbound.battle.volley import fire
from linbound.battle.walking import walk
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event
from linbound.wire.match_events import (
    Crater,
    Damage,
    Died,
    Hurt,
    PlayerResult,
    Shot,
    Skipped,
    SuddenDeath,
    Turn,
    Wind,
)

__all__ = ["Entrant", "Match", "MatchRules", "Tally"]

_SKIP_PAUSE_SECONDS = 0.5
_AFTERMATH_SECONDS = 1.2


@dataclass
class _OpenTurn:
    player: Player
    began: float
    walk_left: int


class Match:
    """The state of one match.

    Each action returns the events for the whole room, or raises Refusal having changed nothing.
    `players`, `terrain` and `wind` are there to be read; `pause_seconds` is how long clients need
    to show what ended the last turn.
    """

    def __init__(
        self,
        mask: Mask,
        entrants: Sequence[Entrant],
        rules: MatchRules,
        balance: Balance,
        random: Random,
    ) -> None:
        teams = {entrant.login: entrant.team for entrant in entrants}
        if len(set(teams.values())) < 2 or len(teams) > MAX_PLAYERS:
            raise ValueError(f"a match needs two teams or more, and {MAX_PLAYERS} players at most")
        self.terrain = Terrain(mask)
        self.pause_seconds = 0.0
        self._rules = rules
        self._balance = balance
        self._random = random
        self._sudden_death_kind = SuddenDeathKind(rules.sudden_death)
        logins = _alternate_teams(teams, random)
        spawns = dict(zip(logins, choose_spawns(mask, len(logins), random), strict=True))
        self.players = {
            login: Player(login, team, spawns[login], balance.mobiles["tank"].life)
            for login, team in teams.items()
        }
        self._tie_order = [self.players[login] for login in _alternate_teams(teams, random)]
        self.wind = self._draw_wind()
        self._craters: list[Crater] = []
        self._turn_number = 0
        self._turn: _OpenTurn | None = None

    @property
    def current(self) -> str | None:
        """Whose turn is open; None between turns."""
        return self._turn.player.login if self._turn else None

    @property
    def over(self) -> bool:
        """Whether at most one team is left."""
        return len(self._living_teams()) < 2

    def start(self) -> list[Event]:
        """Everyone's position, and the wind."""
        return [*(player.describe() for player in self.players.values()), self.wind]

    def begin_turn(self, now: float) -> list[Event]:
        """Open the turn of whoever has the least delay, unless the drain ends the match."""
        if self._turn or self.over:
            raise Refusal(Status.INVALID, "No turn can begin now.")
        events: list[Event] = []
        played = self._turn_number
        self._turn_number += 1
        if played and played % self._balance.physics.turns_per_wind == 0:
            self.wind = self._draw_wind()
            events.append(self.wind)
        if played == self._rules.sudden_death_turn:
            events.append(SuddenDeath(self._rules.sudden_death))
        if played >= self._rules.sudden_death_turn + self._balance.sudden_death.turns_before_drain:
            events += self._drain()
        if self.over:
            self.pause_seconds = _AFTERMATH_SECONDS
            return events + self._reward_outcome()
        player = min(self._living(), key=lambda player: player.delay)
        self._turn = _OpenTurn(player, now, self._balance.mobiles["tank"].walk)
        return [*events, Turn(player.login, self._turn_number, ceil(self._rules.turn_seconds))]

    def walk(self, login: str, x: int) -> list[Event]:
        """Go as far towards x as the ground and this turn's allowance let the mobile."""
        turn = self._turn_of(login)
        player = turn.player
        position, turn.walk_left = walk(
            self.terrain, player.position, x, turn.walk_left, self._balance.mobiles["tank"]
        )
        player.move(position, self.terrain.height)
        if player.alive:
            return [player.describe()]
        self._close_turn(_AFTERMATH_SECONDS)
        penalty = penalize(player, "suicide", self._balance)
        return [player.describe(), Died(login), penalty, *self._reward_outcome()]

    def shoot(self, login: str, power: int, angle: int, weapon: int, now: float) -> list[Event]:
        """Fire, which ends the turn."""
        turn = self._turn_of(login)
        shot = Shot(login, power, angle, weapon)
        self._check_shot(turn.player, shot)
        balance = self._balance
        fired = escalate(balance.weapon("tank", weapon), self._sudden_death(), balance)
        volley = fire(shot, fired, turn.player, self._living(), self.terrain, self.wind, balance)
        self._craters += volley.craters
        self._charge(turn, fired.delay, now)
        turn.player.timeouts = 0
        if weapon == SUPER_SHOT:
            turn.player.cooldown = balance.turns.super_shot_cooldown
        self._close_turn(volley.duration_ms / 1000 + _AFTERMATH_SECONDS)
        hurts = (Hurt(name, volley.damage.get(player, 0)) for name, player in self.players.items())
        return [
            shot,
            *volley.paths,
            *volley.craters,
            Damage(tuple(hurts)),
            *(player.describe() for player in volley.changed),
            *(Died(player.login) for player in volley.killed),
            *reward_shot(volley, balance),
            *penalize_shot(volley, balance),
            *self._reward_outcome(),
        ]

    def use_item(self, login: str, item: str, mate: str = "") -> list[Event]:
        """Use one item in this turn. `mate` is whom a team_teleport changes places with."""
        raise Refusal(Status.INVALID, "You do not have that item.")

    def switch_mobile(self, login: str) -> list[Event]:
        """Change to the reserve, once in a turn of `duo`."""
        raise Refusal(Status.INVALID, "You have no other mobile.")

    def choose_drop(self, login: str, x: int) -> list[Event]:
        """Say where a dead player will drop in. It need not be their turn."""
        raise Refusal(Status.INVALID, "You are not waiting to drop in.")

    def tallies(self) -> dict[str, Tally]:
        """Each player's statistics, by login."""
        return {
            login: Tally(0, int(not each.alive), 0, 0, each.damage_dealt, each.deserted, "tank")
            for login, each in self.players.items()
        }

    def skip(self, login: str, now: float) -> list[Event]:
        """End the turn without a shot."""
        turn = self._turn_of(login)
        turn.player.timeouts = 0
        return self._pass(turn, now)

    def time_out(self, now: float) -> list[Event]:
        """Skip the open turn because its time ran out. Too many in a row are desertion."""
        if self._turn is None:
            raise Refusal(Status.INVALID, "No turn is open.")
        player = self._turn.player
        events = self._pass(self._turn, now)
        player.timeouts += 1
        if player.timeouts >= self._balance.turns.timeouts_to_desert:
            events += self.desert(player.login)
        return events

    def desert(self, login: str) -> list[Event]:
        """Take a player out of the match. The dead may leave freely."""
        player = self.players.get(login)
        if player is None:
            raise Refusal(Status.INVALID, "You are not in this match.")
        if self.over or not player.alive:
            return []
        player.life = 0
        player.deserted = True
        if self.current == login or (self._turn and self.over):
            self._close_turn(_SKIP_PAUSE_SECONDS)
        penalty = penalize(player, "desertion", self._balance)
        return [player.describe(), Died(login), penalty, *self._reward_outcome()]

    def snapshot(self, now: float) -> list[Event]:
        """All that a returning player needs to draw the match and play on."""
        players = self.players.values()
        events: list[Event] = [SuddenDeath(kind.value)] if (kind := self._sudden_death()) else []
        events += self._craters
        events += [player.describe() for player in players]
        events += [Died(player.login) for player in players if not player.alive]
        events.append(self.wind)
        if turn := self._turn:
            seconds_left = ceil(self._rules.turn_seconds - self._seconds_spent(turn, now))
            events.append(Turn(turn.player.login, self._turn_number, seconds_left))
        return events

    def results(self) -> tuple[PlayerResult, ...]:
        """Each player's outcome, with the sum of the rewards and penalties announced."""
        if not self.over:
            raise Refusal(Status.INVALID, "The match is not over.")
        return tuple(
            PlayerResult(
                login,
                player.team,
                self._won(player),
                player.damage_dealt,
                player.gold,
                player.points,
            )
            for login, player in self.players.items()
        )

    def _living(self) -> list[Player]:
        return [player for player in self._tie_order if player.alive]

    def _living_teams(self) -> set[str]:
        return {player.team for player in self._living()}

    def _won(self, player: Player) -> bool:
        return not player.deserted and player.team in self._living_teams()

    def _sudden_death(self) -> SuddenDeathKind | None:
        begun = self._turn_number > self._rules.sudden_death_turn
        return self._sudden_death_kind if begun else None

    def _draw_wind(self) -> Wind:
        power = self._random.randint(0, self._balance.physics.strongest_wind)
        return Wind(power, self._random.randrange(360))

    def _turn_of(self, login: str) -> _OpenTurn:
        if self._turn is None or self._turn.player.login != login:
            raise Refusal(Status.INVALID, "It is not your turn.")
        return self._turn

    def _check_shot(self, player: Player, shot: Shot) -> None:
        if not 0 <= shot.power <= MAX_POWER:
            raise Refusal(Status.INVALID, f"Power goes from 0 to {MAX_POWER}.")
        if not 0 <= shot.angle <= MAX_ANGLE:
            raise Refusal(Status.INVALID, f"The angle goes from 0 to {MAX_ANGLE}.")
        if shot.weapon not in WEAPONS:
            choices = ", ".join(map(str, WEAPONS))
            raise Refusal(Status.INVALID, f"The weapon must be one of {choices}.")
        unlimited = self._sudden_death() is SuddenDeathKind.SUPER_SHOTS
        if shot.weapon == SUPER_SHOT and player.cooldown and not unlimited:
            wait = "next turn" if player.cooldown == 1 else f"in {player.cooldown} turns"
            raise Refusal(Status.INVALID, f"Your super shot is ready again {wait}.")

    def _seconds_spent(self, turn: _OpenTurn, now: float) -> float:
        return min(max(now - turn.began, 0), self._rules.turn_seconds)

    def _charge(self, turn: _OpenTurn, delay: int, now: float) -> None:
        seconds = int(self._seconds_spent(turn, now))
        turn.player.delay += delay + seconds * self._balance.turns.delay_per_second
        turn.player.cooldown = max(turn.player.cooldown - 1, 0)

    def _close_turn(self, pause_seconds: float) -> None:
        self._turn = None
        self.pause_seconds = pause_seconds

    def _pass(self, turn: _OpenTurn, now: float) -> list[Event]:
        self._charge(turn, self._balance.turns.skip_delay, now)
        self._close_turn(_SKIP_PAUSE_SECONDS)
        return [Skipped(turn.player.login)]

    def _drain(self) -> list[Event]:
        drained = self._living()
        for player in drained:
            player.hurt(self._balance.sudden_death.drain)
        return [
            *(player.describe() for player in drained),
            *(Died(player.login) for player in drained if not player.alive),
        ]

    def _reward_outcome(self) -> list[Event]:
        """Pay for victory and defeat if the match has just ended."""
        if not self.over:
            return []
        outcomes = {
            player: "victory" if self._won(player) else "defeat"
            for player in self.players.values()
            if not player.deserted
        }
        pairs = len(self.players) // 2
        return [
            reward(player, name, self._balance.rewards[name], pairs)
            for player, name in outcomes.items()
        ]


def _alternate_teams(teams: Mapping[str, str], random: Random) -> list[str]:
    """The logins in a random order in which the teams take turns."""
    members: dict[str, list[str]] = {}
    for login in random.sample(sorted(teams), len(teams)):
        members.setdefault(teams[login], []).append(login)
    return [login for rank in zip_longest(*members.values()) for login in rank if login is not None]
