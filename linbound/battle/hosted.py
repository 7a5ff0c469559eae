"""A battle as the server hosts it: turns in time, prompts, secrets and computer players."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from random import Random
from typing import Any

from linbound.battle.assets import Assets
from linbound.battle.balance_file import Changes
from linbound.battle.computer import plan_turn
from linbound.battle.match import Battle
from linbound.battle.saved import SavedBattle, craters_as_text, save_battle
from linbound.battle.settings import ArtillerySettings
from linbound.game import (
    Aside,
    Begin,
    Decision,
    Departure,
    Encoded,
    Entrant,
    Input,
    Output,
    Plan,
    Play,
    Timer,
)
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Notice
from linbound.wire.event import Event
from linbound.wire.match_events import Crater, MatchStarted, MobileState, YourTurn
from linbound.wire.request import Request
from linbound.wire.requests.artillery import ChooseDrop, Shoot, Skip, SwitchMobile, UseItem, Walk

_HESITATION_SECONDS = 0.8, 1.8
_LAST_CHANCE = Notice("turn", "Fire or skip: missing this turn is desertion.", 0)
_MOST_OF_A_TURN = 0.1  # For one hesitation, so that no pace makes a computer run out of time.


def perform(battle: Battle, login: str, move: object, now: float) -> list[Event]:
    """Carry out a player's request, or raise Refusal."""
    match move:
        case Walk(x):
            return battle.walk(login, x)
        case UseItem(item, mate):
            return battle.use_item(login, item, mate)
        case SwitchMobile():
            return battle.switch_mobile(login)
        case ChooseDrop(x):
            return battle.choose_drop(login, x)
        case Shoot(power, angle, weapon):
            return battle.shoot(login, power, angle, int(weapon), now)
    return battle.skip(login, now)


@dataclass(slots=True)
class SavedGround:
    """`packed` is the mask's, in base64."""

    map: str
    side: str
    width: int
    height: int
    packed: str


@dataclass(slots=True)
class SavedArtillery:
    """`ground` is large, so it is saved only once a reload has changed or removed the map."""

    started: MatchStarted
    turn_seconds: float
    deadline: float | None
    battle: SavedBattle
    balance_changes: Changes | None = None
    ground: SavedGround | None = None


class ArtilleryMatch:
    """Implements `Match`. The deadline is the end of the open turn, or of the pause after it."""

    def __init__(
        self,
        battle: Battle,
        started: MatchStarted,
        entrants: Sequence[Entrant],
        settings: ArtillerySettings,
        seed: int,
        place: tuple[str, str],
        assets: Assets,
        balance_changes: Changes,
    ) -> None:
        self.battle = battle
        self.place = place  # The map and its side.
        self._assets = assets
        self._balance_changes = balance_changes
        self.result = battle.result
        self._started = started
        self._teams = {each.login: each.team for each in entrants}
        self._strengths = {each.login: each.strength for each in entrants if each.strength}
        self._people = self._teams.keys() - self._strengths.keys()  # Those still in the room.
        self._settings = settings
        self._seed = seed
        self._deadline: float | None = None
        self._plan: Plan | None = None
        self._turn_open = False
        self._encode_crater = cache(_encode_crater)  # Newcomers may share thousands.
        self._craters_text, self._craters_saved = "", 0

    def deadline(self) -> float | None:
        return self._deadline

    def plan(self) -> Plan | None:
        return self._plan

    def apply(self, input: Input, now: float) -> list[Output]:
        battle, was_open = self.battle, self._turn_open
        match input:
            case Begin():
                events = [self._started, *battle.start(), *self._begin_turn(now)]
            case Timer() if battle.current in self._strengths:  # A computer never deserts.
                events = battle.skip(battle.current, now)
            case Timer():
                events = battle.time_out(now) if was_open else self._begin_turn(now)
            case Departure(login):
                self._people.discard(login)
                events = battle.desert(login) + self._end_if_unattended(self._teams[login])
            case Play():
                events = self._play(input, now)
        outputs = list(map(self._hide_items, events))
        if self._turn_open and battle.current is None:
            self._turn_open, self._plan = False, None
            self._deadline = now + battle.pause_seconds * self._settings.pace
        elif self._turn_open and not was_open:
            outputs += self._prompt()
        return outputs

    def snapshot(self, now: float) -> list[Output]:
        state = [
            self._encode_crater(each.x, each.y, each.radius, each.time_ms)
            if isinstance(each, Crater)
            else self._hide_items(each)
            for each in self.battle.snapshot(now)
        ]
        return [self._started, *state, *self._prompt()]

    def save(self) -> SavedArtillery:
        craters = self.battle.field.craters
        self._craters_text += craters_as_text(craters[self._craters_saved :])
        self._craters_saved = len(craters)
        battle = save_battle(self.battle, self._craters_text)
        return SavedArtillery(
            self._started,
            self._settings.turn_seconds,
            self._deadline,
            battle,
            self._balance_changes,
            None if self._is_ground_on_disk() else self._saved_ground,
        )

    def go_on_from(self, saved: SavedArtillery, now: float) -> None:
        """Take up a restored battle. If turns have a new length, the open one starts again."""
        self._deadline = saved.deadline
        if (turn := self.battle.turn) is not None:
            if saved.turn_seconds != self._settings.turn_seconds:
                self.battle.turn = turn = turn._replace(began=now)
            self._open_turn(turn.began)

    def _is_ground_on_disk(self) -> bool:
        name, side = self.place
        map = self._assets.maps.get(name)
        if map is None or not map.on_disk or side not in map.sides:
            return False
        return map.sides[side].hash == self._started.mask_hash

    @cached_property
    def _saved_ground(self) -> SavedGround:
        mask = self.battle.field.terrain.mask
        return SavedGround(*self.place, mask.width, mask.height, b64encode(mask.packed).decode())

    def _play(self, play: Play, now: float) -> list[Event]:
        login, move, prompted = play
        if isinstance(move, Shoot | Skip) and self.battle.current == login and not prompted:
            raise Refusal(
                Status.INVALID, "That move does not answer this turn, so it was not played."
            )
        try:
            return perform(self.battle, login, move, now)
        except Refusal:
            if login not in self._strengths:
                raise
            return self.battle.skip(login, now)  # Someone may have left since it was planned.

    def _begin_turn(self, now: float) -> list[Event]:
        events = self._end_if_unattended()
        if not self.battle.over:
            events += self.battle.begin_turn(now)
            self._open_turn(now)
        return events

    def _open_turn(self, began: float) -> None:
        self._turn_open, self._deadline = True, began + self._settings.turn_seconds
        if (login := self.battle.current) in self._strengths:
            self._plan = self._think(login)

    def _think(self, login: str) -> Plan:
        random, settings = Random(self._seed + self.battle.turn_number), self._settings
        moves: Iterable[Request[Any] | None] = plan_turn(
            self.battle, login, self._strengths[login], random
        )
        for move in chain(moves, [Skip()]):
            if move is None:
                yield None
            else:
                pause = random.uniform(*_HESITATION_SECONDS) * settings.pace
                yield Decision(
                    Play(login, move), min(pause, settings.turn_seconds * _MOST_OF_A_TURN)
                )

    def _end_if_unattended(self, leavers_team: str = "") -> list[Event]:
        """Computers do not play on for nobody. People's teams give up first, so none gains."""
        players, teams = self.battle.players, self._teams
        if not self._strengths or any(not players[login].deserted for login in self._people):
            return []
        peopled = {team for login, team in teams.items() if login not in self._strengths}
        events = []
        for team in sorted(
            set(teams.values()), key=lambda t: (t != leavers_team, t not in peopled, t)
        ):
            if not self.battle.over:
                events += self.battle.give_up(team)
        return events

    def _prompt(self) -> list[Output]:
        login = self.battle.current
        if login is None:
            return []
        allowed = self.battle.field.balance.turns.timeouts_to_desert
        is_last = self.battle.players[login].timeouts + 1 >= allowed
        warning = [Aside(_LAST_CHANCE, [login])] if is_last else []
        return [*warning, Aside(YourTurn(), [login], prompt=True)]

    def _hide_items(self, event: Event) -> Output:
        """Only a team learns what it carries."""
        if not (isinstance(event, MobileState) and event.items):
            return event
        team = [login for login, each in self._teams.items() if each == self._teams[event.login]]
        return Aside(event, team, replace(event, items=()))


def _encode_crater(x: int, y: int, radius: int, time_ms: int) -> Encoded:
    return Encoded(Crater(x, y, radius, time_ms).encode())
