"""A match: whose turn it is, what they may do, and who wins."""

from collections.abc import Sequence
from math import ceil
from random import Random
from typing import NamedTuple

from linbound.battle import items, salvo
from linbound.battle.afterlife import Afterlife
from linbound.battle.balance import SUPER_SHOT, Balance
from linbound.battle.battlefield import Battlefield
from linbound.battle.bonuses import raised
from linbound.battle.bulletin import Bulletin
from linbound.battle.fighter import Fighter
from linbound.battle.rewards import penalize, penalize_shot, reward_outcome, reward_shot
from linbound.battle.spawns import MAX_PLAYERS
from linbound.battle.standings import standings_for
from linbound.battle.sudden_death import SuddenDeathKind, drain
from linbound.battle.terms import Combatant, MatchRules, RoomType
from linbound.battle.terrain import Mask
from linbound.battle.volley import Volley
from linbound.battle.walking import describe_walk, walk
from linbound.game.match import Outcome, Result
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event
from linbound.wire.match_events import Shot, Skipped, SuddenDeath, Switched, Turn
from linbound.wire.progress_events import CAREER_FIGURES

_SKIP_PAUSE_SECONDS = 0.5
_AFTERMATH_SECONDS = 1.2


class OpenTurn(NamedTuple):
    player: Fighter
    began: float


class Battle:
    """The state of one match.

    Each action returns the events for the whole room, the first of which tells of the action
    itself, or raises Refusal having changed nothing. The attributes are there to be read;
    `pause_seconds` is how long clients need to show what ended the last turn.
    """

    def __init__(
        self,
        mask: Mask,
        combatants: Sequence[Combatant],
        rules: MatchRules,
        balance: Balance,
        random: Random,
    ) -> None:
        if len({each.team for each in combatants}) < 2 or len(combatants) > MAX_PLAYERS:
            raise ValueError(f"a match needs two teams or more, and {MAX_PLAYERS} players at most")
        self.field = field = Battlefield(mask, combatants, rules, balance, random)
        self.players = field.players
        self.terrain = field.terrain
        self.turn_number = 0
        self.pause_seconds = 0.0
        self._rules = rules
        self._balance = balance
        self._sudden_death_kind = SuddenDeathKind(rules.sudden_death)
        self.standings = standings_for(
            RoomType(rules.type), self.players.values(), balance.room_types
        )
        self._afterlife = Afterlife(field, self.standings, random)
        self.bulletin = Bulletin(field, self.standings)
        self.turn: OpenTurn | None = None

    @property
    def current(self) -> str | None:
        """Whose turn is open; None between turns."""
        return self.turn.player.login if self.turn else None

    @property
    def over(self) -> bool:
        """Whether the match is decided."""
        return self.standings.over

    def start(self) -> list[Event]:
        """The field as the match begins."""
        return self.bulletin.everything()

    def begin_turn(self, now: float) -> list[Event]:
        """Open the turn of whoever has the least delay, unless the match ends first."""
        if self.turn or self.over:
            raise Refusal(Status.INVALID, "No turn can begin now.")
        self.turn_number += 1
        # Were items to fall during the drain, healing could outlast it.
        events = self.field.advance(self.turn_number - 1, items_fall=not self._draining)
        events += self._hurry()
        if not self.over:
            events += self._afterlife.advance()
        if self.over:
            self.pause_seconds = _AFTERMATH_SECONDS
            return self._conclude(events)
        player = min(self.field.living(), key=lambda player: player.delay)
        player.recharge()
        self.turn = OpenTurn(player, now)
        return self._conclude(events) + self._describe_turn(self.turn, now)

    def walk(self, login: str, x: int) -> list[Event]:
        """Go as far towards x as the ground and this turn's allowance let the mobile."""
        player = self._turn_of(login).player
        trail, spent = walk(
            self.terrain,
            player.position,
            x,
            player.walk_left,
            player.vehicle.figures,
            self._balance,
        )
        player.walked += spent
        player.move(trail[-1], self.terrain.height)
        events = [player.describe(), describe_walk(login, trail)]
        events += self.field.loot.collect(player, trail)
        if not player.alive:
            self._close_turn(_AFTERMATH_SECONDS)
            events += [*self._bury([player]), penalize(player, "suicide", self._balance)]
        return self._conclude(events)

    def use_item(self, login: str, item: str, mate: str = "") -> list[Event]:
        """Use this turn's one item. `mate` is whom a team_teleport changes places with."""
        return self._conclude(items.use_item(self._turn_of(login).player, item, mate, self.field))

    def switch_mobile(self, login: str) -> list[Event]:
        """Change to the reserve, once in a turn."""
        player = self._turn_of(login).player
        if player.switched:
            raise Refusal(Status.INVALID, "You have already switched in this turn.")
        if not player.switch():
            raise Refusal(Status.INVALID, "You have no other mobile.")
        player.switched = True
        player.delay += self._balance.room_types.switch_delay
        return self._conclude([Switched(login, player.vehicle.name), player.describe()])

    def choose_drop(self, login: str, x: int) -> list[Event]:
        """Say where a dead player will drop in, at any time while they wait."""
        if self.over:
            raise Refusal(Status.INVALID, "The match is over.")
        return self._afterlife.choose_column(self._player(login), x)

    def shoot(self, login: str, power: int, angle: int, weapon: int, now: float) -> list[Event]:
        """Fire, which ends the turn."""
        turn, balance = self._turn_of(login), self._balance
        player, shot = turn.player, Shot(login, power, angle, weapon)
        salvo.check_shot(shot, player)
        loaded = salvo.load(player, weapon, self._sudden_death, balance)
        volley = Volley(shot, loaded, self.field)
        events = volley.fire()
        self._charge(turn, loaded.rounds[0].delay, now)
        player.timeouts = 0
        player.moves += 1
        player.shots += not loaded.beacon
        if weapon == SUPER_SHOT and self._sudden_death is not SuddenDeathKind.SUPER_SHOTS:
            player.cooldown = balance.turns.super_shot_cooldown
        self._close_turn(volley.duration_ms / 1000 + _AFTERMATH_SECONDS)
        for value in volley.scored:
            self.standings.count_target(player.team, value)
        events += self._bury(volley.killed) + self.field.loot.settle()
        events += [*reward_shot(volley, balance), *penalize_shot(volley, balance)]
        return self._conclude(events)

    def skip(self, login: str, now: float) -> list[Event]:
        """End the turn without a shot."""
        turn = self._turn_of(login)
        turn.player.timeouts = 0
        return self._pass(turn, now)

    def time_out(self, now: float) -> list[Event]:
        """Skip the open turn because its time ran out. Too many in a row are desertion."""
        if self.turn is None:
            raise Refusal(Status.INVALID, "No turn is open.")
        player = self.turn.player
        events = self._pass(self.turn, now)
        player.timeouts += 1
        if player.timeouts >= self._balance.turns.timeouts_to_desert:
            events += self.desert(player.login)
        return events

    def desert(self, login: str) -> list[Event]:
        """Take a player out of the match, as a loser. Those dead for good may leave freely."""
        player = self._player(login)
        if self.over or not player.in_play:
            return []
        player.deserted = True
        if player.alive:
            player.perish()
            events = [player.describe(), *self._bury([player])]
        else:
            events = self._afterlife.call_off(player)
        if self.turn and (self.over or not self.turn.player.alive):
            self._close_turn(_SKIP_PAUSE_SECONDS)
        return self._conclude([*events, penalize(player, "desertion", self._balance)])

    def give_up(self, team: str) -> list[Event]:
        """Let a whole team desert. It cannot win, even on the points of those who are dead."""
        members = [login for login, player in self.players.items() if player.team == team]
        events = [event for login in members for event in self.desert(login)]
        if self.over:
            return events
        self.standings.given_up.add(team)
        if self.over:
            self._close_turn(_SKIP_PAUSE_SECONDS)
        return self._conclude(events)

    def snapshot(self, now: float) -> list[Event]:
        """All that a returning player needs to draw the match and play on."""
        events: list[Event] = [SuddenDeath(kind.value)] if (kind := self._sudden_death) else []
        events += self.bulletin.everything()
        events += self._afterlife.describe(list(self.players.values()))
        return events + (self._describe_turn(self.turn, now) if self.turn else [])

    def result(self) -> Result | None:
        """Once the match is over, each player's outcome, with the rewards and penalties summed."""
        return Result(tuple(map(self.outcome, self.players))) if self.over else None

    def outcome(self, login: str) -> Outcome:
        """How a player has done so far. Their role is the mobile that they began with."""
        player = self.players[login]
        return Outcome(
            login,
            player.team,
            won=self.over and player.team == self.standings.winner and not player.deserted,
            deserted=player.deserted,
            gold=player.gold,
            points=player.points,
            moves=player.moves,
            passes=player.passes,
            beaten=self.standings.is_beaten(player),
            defeated=player.kills,
            role=player.first_mobile,
            figures={name: getattr(player, name) for name in CAREER_FIGURES},
        )

    @property
    def _sudden_death(self) -> SuddenDeathKind | None:
        begun = self.turn_number > self._rules.sudden_death_turn
        return self._sudden_death_kind if begun else None

    @property
    def _draining(self) -> bool:
        grace = self._balance.sudden_death.turns_before_drain
        return self.turn_number > self._rules.sudden_death_turn + grace

    def _hurry(self) -> list[Event]:
        """Begin sudden death, and later drain life, when the time has come."""
        events: list[Event] = []
        if self.turn_number == self._rules.sudden_death_turn + 1:
            events.append(SuddenDeath(self._sudden_death_kind.value))
            if self._sudden_death_kind is SuddenDeathKind.SUPER_SHOTS:
                for player in self.players.values():
                    player.cooldown = 0
        if self._draining:
            living = self.field.living()
            events += drain(living, self._balance.sudden_death.drain)
            events += self._bury([player for player in living if not player.alive])
        return events

    def _player(self, login: str) -> Fighter:
        if login not in self.players:
            raise Refusal(Status.INVALID, "You are not in this match.")
        return self.players[login]

    def _turn_of(self, login: str) -> OpenTurn:
        if self.turn is None or self.turn.player.login != login:
            raise Refusal(Status.INVALID, "It is not your turn.")
        return self.turn

    def _seconds_spent(self, turn: OpenTurn, now: float) -> float:
        return min(max(now - turn.began, 0), self._rules.turn_seconds)

    def _describe_turn(self, turn: OpenTurn, now: float) -> list[Event]:
        seconds_left = ceil(self._rules.turn_seconds - self._seconds_spent(turn, now))
        order = self.bulletin.turn_order(turn.player)
        return [order, Turn(turn.player.login, self.turn_number, seconds_left)]

    def _charge(self, turn: OpenTurn, delay: int, now: float) -> None:
        player = turn.player
        delay += int(self._seconds_spent(turn, now)) * self._balance.turns.delay_per_second
        player.delay += raised(delay, -player.bonuses.delay)
        player.cooldown = max(player.cooldown - 1, 0)

    def _close_turn(self, pause_seconds: float) -> None:
        if self.turn:
            player = self.turn.player
            player.walked, player.switched, player.item_in_use = 0, False, ""
        self.turn = None
        self.pause_seconds = pause_seconds

    def _pass(self, turn: OpenTurn, now: float) -> list[Event]:
        turn.player.passes += 1
        self._charge(turn, self._balance.turns.skip_delay, now)
        self._close_turn(_SKIP_PAUSE_SECONDS)
        return self._conclude([Skipped(turn.player.login)])

    def _bury(self, dead: Sequence[Fighter]) -> list[Event]:
        return self._afterlife.receive(dead, self._draining)

    def _conclude(self, events: list[Event]) -> list[Event]:
        """Add what follows from any action: pickups, changes of state, and the end of the match."""
        events += self.field.hand_out_drops() + self.bulletin.news()
        if self.over:
            winner = self.standings.winner
            played = sum(self.outcome(login).played for login in self.players)
            events += reward_outcome(self.players.values(), winner, played, self._balance)
        return events
