"""Lets rooms play an author's `Game`."""

from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Any

from pydantic import TypeAdapter

from linbound.game.hosted import GameMatch, Progress, SavedGame, contestants_for
from linbound.game.installed import page_of
from linbound.game.match import Entrant, Match, Output
from linbound.game.realtime import RealTimeMatch
from linbound.game.rooms import RoomGame, Setup
from linbound.game.rules import Game, defines
from linbound.game.speech import has_words
from linbound.game.table import default_options, fits, to_json, usage
from linbound.game.views import rules_document
from linbound.wire.codes import TEAMS, Refusal, Status
from linbound.wire.event import Event
from linbound.wire.game_events import GameSettings, split_view
from linbound.wire.lobby_events import Seat
from linbound.wire.request import Request
from linbound.wire.requests.games import Act, SetOption

_MAX_OPTIONS_BYTES = 900
_SAVED = TypeAdapter(SavedGame)


class RulesGame(RoomGame):
    """A `Game` as rooms need it. `pace` multiplies its computers' pauses."""

    requests = Act, SetOption

    def __init__(self, name: str, rules: Game, pace: float = 1) -> None:
        self.name = name
        self.rules = rules
        self.pace = pace
        self.title = rules.title
        self.page = page_of(rules)
        self.open = rules.seats is None
        self.seats = rules.seats or range(1, len(TEAMS) + 1)
        self.rated = defines(rules, "places") and self.seats[-1] > 1
        self.computers = defines(rules, "moves") and self.seats[-1] > 1
        self.tick_seconds = rules.tick_seconds
        self.description = split_view("rules", 0, rules_document(rules))

    def new_setup(self) -> Setup:
        return GameSetup(self, default_options(self.rules))

    def quick_setup(self, random: Random) -> Setup:
        return self.new_setup()

    def duel_setup(self, options: Mapping[str, str], random: Random) -> Setup:
        setup = GameSetup(self, default_options(self.rules))
        for name, value in options.items():
            setup.choose(name, value)
        return setup

    def check_choice(self, choice: str) -> None:
        """There is nothing to choose, so whatever a client sends is ignored."""

    def is_speech(self, request: Request[Any], login: str, match: Match | None) -> bool:
        if isinstance(request, SetOption):
            return has_words({request.name: request.value}, self.rules.options)
        assert isinstance(request, Act) and isinstance(match, GameMatch)
        return match.is_speech(login, request)


class GameSetup(Setup):
    """Each player is a team of one."""

    team_size = 1

    def __init__(self, game: RulesGame, options: dict[str, str]) -> None:
        self.teams = game.seats[-1]
        self._game = game
        self._options = options

    def describe(self) -> list[Event]:
        return [self._settings(), *self._game.description]

    def new_kit(self, entrant: Entrant, choice: str, random: Random) -> None:
        return None

    def describe_seat(self, entrant: Entrant) -> Seat:
        return Seat(entrant.login, entrant.team, entrant.ready, "", "", entrant.strength)

    def change(
        self, request: Request[Any], entrant: Entrant, members: Sequence[Entrant]
    ) -> list[Output]:
        assert isinstance(request, SetOption)
        self.choose(request.name, request.value)
        return [self._settings()]

    def choose(self, option: str, value: str) -> None:
        declared = self._game.rules.options
        if option not in declared or not fits(value, declared[option]):
            allowed = ", ".join(usage(name, {name: each}) for name, each in declared.items())
            raise Refusal(Status.INVALID, f"The options of this game are: {allowed or 'none'}")
        options = {**self._options, option: value}
        if len(to_json(options).encode()) > _MAX_OPTIONS_BYTES:
            raise Refusal(Status.INVALID, "That value is too long.")
        self._options = options

    def check_teams(self, sizes: Collection[int]) -> None:
        seats = self._game.seats
        if sum(sizes) not in seats:
            wanted = " or ".join(map(str, seats)) if seats.step > 1 else f"at least {seats[0]}"
            raise Refusal(Status.INVALID, f"This game needs {wanted} players.")

    def start(self, match_id: str, entrants: Sequence[Entrant], random: Random) -> Match:
        return self._match(Progress(match_id, contestants_for(entrants)), random)

    def save(self) -> object:
        return self._options

    def restore(self, saved: Any) -> None:
        for name, choices in self._game.rules.options.items():
            if fits(saved.get(name), choices):
                self._options[name] = saved[name]

    def restore_match(
        self, saved: Any, entrants: Sequence[Entrant], now: float, random: Random
    ) -> Match:
        state = _SAVED.validate_python(saved)
        match = self._match(state.progress, random)
        match.go_on_from(state, now)
        return match

    def _match(self, progress: Progress, random: Random) -> GameMatch:
        game = self._game
        kind = RealTimeMatch if game.tick_seconds else GameMatch
        return kind(game.rules, progress, self._options, game.pace, random)

    def _settings(self) -> GameSettings:
        game = self._game
        return GameSettings(game.name, game.seats[0], game.seats[-1], to_json(self._options))
