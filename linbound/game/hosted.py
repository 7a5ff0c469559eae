"""A match of an author's `Game`, as the server hosts it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from pydantic import ConfigDict, TypeAdapter, ValidationError

from linbound.game.match import (
    TOO_LATE,
    Arrival,
    Aside,
    Begin,
    CalledOff,
    Decision,
    Departure,
    Entrant,
    Input,
    Output,
    Plan,
    Play,
    Result,
    Timer,
)
from linbound.game.rules import Action, Event, Game, Joined, Left, Refused, Started, TimeUp, defines
from linbound.game.scoring import Contestant, final_places, result_of
from linbound.game.search import choose_move
from linbound.game.speech import has_words
from linbound.game.table import (
    GameFault,
    PlayerView,
    Table,
    TableView,
    blaming_the_game,
    look,
    places_in,
    read_action,
    usage,
)
from linbound.game.views import NO_VIEW, private_document, public_document
from linbound.wire.codes import TEAMS, Refusal, Status
from linbound.wire.community_events import Notice
from linbound.wire.game_events import split_view
from linbound.wire.match_events import MatchStarted
from linbound.wire.requests.games import Act

HOLD_UP_SECONDS = 300
_MOST_IDLE_TIMEOUTS = 20
_COMPUTER_PAUSE_SECONDS = 0.6
_ARGUMENTS = TypeAdapter(dict[str, str], config=ConfigDict(coerce_numbers_to_str=True))
_NOBODY_MOVED = "Nobody has moved for five minutes, so the match is called off."
_HELD_UP = Notice("match", "You did not move for five minutes, and are out of this match.", 0)


@dataclass(slots=True)
class Progress:
    """All that a match keeps beside the game's own state."""

    match_id: str
    contestants: list[Contestant]
    view_number: int = 0
    time_up_at: float | None = None
    changed_at: float = 0
    last_mover: str = ""
    person_moved_at: float = 0
    idle_timeouts: int = 0
    """How often time has run out since a person last moved."""
    faulted: bool = False
    """Whether the game has failed on a move since the state last changed."""


@dataclass(slots=True)
class SavedGame:
    """A stored format, as `Progress` is. The game's state is JSON text."""

    progress: Progress
    players: tuple[str, ...]
    state: str


class GameMatch:
    """Implements `Match` for a turn-based game.

    A player's move that the game fails on raises GameFault and changes nothing. After a fault on
    any other input the match cannot go on.
    """

    _table: Table

    def __init__(
        self,
        game: Game,
        progress: Progress,
        options: Mapping[str, str],
        pace: float,
        random: Random,
    ) -> None:
        self._game = game
        self._progress = progress
        self._by_login = {each.login: each for each in progress.contestants}
        self._options = options
        self._pace = pace
        self._random = random
        self._sent: dict[str, PlayerView] = {}
        self._plan: Plan | None = None
        self._places: dict[str, int] = {}
        self._result: Result | None = None

    def result(self) -> Result | None:
        return self._result

    def plan(self) -> Plan | None:
        return self._plan

    def deadline(self) -> float | None:
        progress = self._progress
        if progress.time_up_at is not None:
            return progress.time_up_at
        return progress.changed_at + HOLD_UP_SECONDS

    def apply(self, input: Input, now: float) -> list[Output]:
        match input:
            case Play(login, move):
                return self._play(self._by_login[login], move, now)
            case Timer():
                return self._time_passed(now)
            case Begin():
                self._begin()
                return [MatchStarted(self._progress.match_id, ""), *self._changed(now)]
            case Arrival(entrant):
                self._admit(entrant)
                return self._changed(now, afresh=False)
            case Departure(login):
                return self._changed(now) if self._take_out(self._by_login[login]) else []

    def snapshot(self, now: float) -> list[Output]:
        outputs: list[Output] = [MatchStarted(self._progress.match_id, "")]
        for each in self._progress.contestants:
            if not each.strength:
                outputs += self._private(each, self._private_document(each))
        return outputs + self._public(now)

    def is_speech(self, login: str, request: Act) -> bool:
        """Whether a move holds words that neither the game nor its list of moves has offered."""
        player = self._by_login[login].id
        try:
            action = _read(self._game, player, request)
        except Refused:
            return False
        listed = action in self._view.players.get(player, NO_VIEW).moves
        return not listed and has_words(action.arguments, self._game.verbs[action.verb])

    def save(self) -> SavedGame:
        return SavedGame(self._progress, self._table.players, self._state())

    def go_on_from(self, saved: SavedGame, now: float) -> None:
        """In place of `Begin`. Raises GameFault if today's rules cannot read the state."""
        with blaming_the_game():
            view = look(self._game, json.loads(saved.state), saved.players)
        self._table = Table(self._game, saved.state, saved.players, True, view)
        self._take_stock(now, afresh=False)

    @property
    def _view(self) -> TableView:
        assert self._table.view is not None
        return self._table.view

    def _begin(self) -> None:
        events: list[Event] = [Joined(each.id, each.login) for each in self._progress.contestants]
        if self._game.seats is not None:
            events.append(Started(dict(self._options)))
        try:
            self._table = Table.begin(self._game, self._random)
            for event in events:
                self._table = self._table.after(event, self._random)
        except Refused as refused:
            raise CalledOff(f"The game would not begin: {_sentence(refused)}") from None

    def _update(self, event: Event) -> bool:
        """Give the game an event, and return whether there is a new view."""
        before, self._table = self._table, self._table.after(event, self._random)
        if self._table is before:
            return False
        self._note_turns(before.view, timed_out=isinstance(event, TimeUp))
        return True

    def _note_turns(self, before: TableView | None, timed_out: bool) -> None:
        """A turn begins when a player gets moves, and again whenever the time has run out."""
        if before is None:
            return
        going_on = () if timed_out else before.waiting
        for each in self._progress.contestants:
            to_move = each.id in self._view.waiting if defines(self._game, "moves") else timed_out
            if to_move and each.id not in going_on:
                each.turn_began = self._progress.view_number + 1

    def _state(self) -> str:
        return self._table.state

    def _play(self, player: Contestant, move: object, now: float) -> list[Output]:
        progress = self._progress
        if player.id not in self._table.players:
            raise Refusal(Status.INVALID, "You are out of this match.")
        if isinstance(move, Act) and 0 < move.view < player.turn_began:
            raise Refusal(Status.INVALID, TOO_LATE)
        try:
            action = move if isinstance(move, Action) else _read(self._game, player.id, move)
            changed = self._update(action)
        except Refused as refused:
            if player.strength:
                raise GameFault(f"it offered a move, {move}, and then refused it") from refused
            raise Refusal(Status.INVALID, _sentence(refused)) from None
        except GameFault:
            progress.faulted = True
            raise
        player.moves += 1
        if changed:
            progress.last_mover = player.id
        if not player.strength:
            progress.person_moved_at, progress.idle_timeouts = now, 0
        return self._changed(now) if changed else []

    def _time_passed(self, now: float) -> list[Output]:
        progress = self._progress
        if progress.faulted:  # The move that failed may have been the only one.
            raise CalledOff
        if progress.time_up_at is None:
            return self._end_hold_up(now)
        self._require_interest(now)
        for each in progress.contestants:
            each.passes += each.id in self._view.waiting
        progress.time_up_at = None
        with suppress(Refused):
            if self._update(TimeUp()):
                return self._changed(now)
        progress.changed_at = now
        return []

    def _require_interest(self, now: float) -> None:
        """A game's own clock must not keep a match going for ever with nobody playing."""
        progress = self._progress
        progress.idle_timeouts += 1
        idle_for_long = now - progress.person_moved_at >= HOLD_UP_SECONDS
        if idle_for_long and progress.idle_timeouts > _MOST_IDLE_TIMEOUTS:
            raise CalledOff(_NOBODY_MOVED)

    def _end_hold_up(self, now: float) -> list[Output]:
        """Put out those who are to move. Where it is not clear who that is, nobody loses."""
        waiting = set(self._view.waiting)
        idle = (waiting - {self._progress.last_mover}) or waiting
        if not idle or len(idle) == len(self._table.players):
            raise CalledOff(_NOBODY_MOVED)
        out = [each for each in self._progress.contestants if each.id in idle]
        for each in out:
            each.passes += 1
            self._take_out(each)
        return [Aside(_HELD_UP, [each.login for each in out]), *self._changed(now)]

    def _admit(self, entrant: Entrant) -> None:
        contestants = self._progress.contestants
        if (player := self._by_login.get(entrant.login)) is None:
            taken = {each.team for each in contestants}
            team = next((each for each in entrant.team + TEAMS if each not in taken), None)
            if team is None:
                raise Refusal(Status.FULL, "No more players can join this match.")
            player = Contestant(player_id(len(contestants)), entrant.login, team)
        try:
            self._update(Joined(player.id, player.login))
        except Refused as refused:
            raise Refusal(Status.INVALID, _sentence(refused)) from None
        if player.login not in self._by_login:
            self._by_login[player.login] = player
            contestants.append(player)

    def _take_out(self, player: Contestant) -> bool:
        """Return whether they were still playing. A game cannot refuse to let someone leave."""
        if player.id not in self._table.players or self._view.over:
            return False
        player.deserted = self._game.seats is not None
        try:
            self._update(Left(player.id))
        except Refused:
            staying = tuple(each for each in self._table.players if each != player.id)
            views = {each: self._view.players[each] for each in staying}
            self._table = replace(
                self._table, players=staying, view=self._view._replace(players=views)
            )
        return True

    def _changed(self, now: float, afresh: bool = True) -> list[Output]:
        """Go on from a new view."""
        self._progress.view_number += 1
        self._take_stock(now, afresh)
        return self._announce(now)

    def _take_stock(self, now: float, afresh: bool) -> None:
        if self._view.over or self._cannot_go_on():
            self._finish()
        self._set_clock(now, afresh)
        self._progress.faulted = False
        self._plan = self._next_plan()

    def _set_clock(self, now: float, afresh: bool) -> None:
        progress, limit = self._progress, self._view.time_limit
        if afresh or limit is None or progress.time_up_at is None:
            progress.time_up_at = None if limit is None else now + limit
        if afresh:
            progress.changed_at = now

    def _cannot_go_on(self) -> bool:
        """Whether departures have ended a match whose rules take no notice of them."""
        game, view, contestants = self._game, self._view, self._progress.contestants
        if len(view.players) == len(contestants):
            return False
        if all(each.strength for each in contestants if each.id in view.players):
            return True
        if game.seats is None:
            return False
        is_stuck = defines(game, "moves") and not (view.waiting or view.time_limit)
        return len(view.players) < game.seats[0] or (is_stuck and not game.tick_seconds)

    def _finish(self) -> None:
        game, view, contestants = self._game, self._view, self._progress.contestants
        if defines(game, "places"):
            ended_by_rules = view.over and view.players
            try:
                given = places_in(game, json.loads(self._state())) if ended_by_rules else {}
            except GameFault as fault:
                raise CalledOff from fault
            self._places = final_places(contestants, given or dict.fromkeys(view.players, 1))
        views = {player: each._replace(moves=[]) for player, each in view.players.items()}
        ended = view._replace(over=True, time_limit=None, players=views)
        self._table = replace(self._table, view=ended)
        self._result = result_of(contestants, self._places)

    def _next_plan(self) -> Plan | None:
        for each in self._progress.contestants:
            if each.strength and each.id in self._view.waiting:
                return self._think(each)
        return None

    def _think(self, computer: Contestant) -> Plan:
        random = Random(self._random.getrandbits(64))
        while True:  # A move may change nothing.
            with blaming_the_game():
                for move in choose_move(self._table, computer.id, computer.strength, random):
                    pause = _COMPUTER_PAUSE_SECONDS * self._pace
                    yield None if move is None else Decision(Play(computer.login, move), pause)

    def _announce(self, now: float) -> list[Output]:
        outputs: list[Output] = []
        for player, document in self._new_private_documents():
            outputs += self._private(player, document)
        return outputs + self._public(now)

    def _new_private_documents(self) -> list[tuple[Contestant, str]]:
        news, views = [], self._view.players
        for each in self._progress.contestants:
            if not each.strength and self._sent.get(each.id) != (
                view := views.get(each.id, NO_VIEW)
            ):
                self._sent[each.id] = view
                news.append((each, private_document(each.id, view)))
        return news

    def _private_document(self, player: Contestant) -> str:
        return private_document(player.id, self._view.players.get(player.id, NO_VIEW))

    def _public_document(self, now: float) -> str:
        progress = self._progress
        seconds = None if progress.time_up_at is None else progress.time_up_at - now
        return public_document(self._view, progress.contestants, seconds, self._places)

    def _private(self, player: Contestant, document: str) -> list[Output]:
        pieces = split_view("private", self._progress.view_number, document)
        return [Aside(piece, [player.login]) for piece in pieces]

    def _public(self, now: float) -> list[Output]:
        return [*split_view("public", self._progress.view_number, self._public_document(now))]


def contestants_for(entrants: Sequence[Entrant]) -> list[Contestant]:
    """In the order of their seats."""
    seated = enumerate(sorted(entrants, key=lambda each: each.team))
    return [Contestant(player_id(at), each.login, each.team, each.strength) for at, each in seated]


def player_id(index: int) -> str:
    return f"p{index + 1}"


def _read(game: Game, player: str, request: object) -> Action:
    assert isinstance(request, Act)
    try:
        given = _ARGUMENTS.validate_json(request.arguments)
    except ValidationError:
        raise Refused("The arguments must be a JSON object of strings.") from None
    action = read_action(game, player, request.verb, given)
    if len(given) > len(action.arguments):
        raise Refused(f"That move is written: {usage(action.verb, game.verbs[action.verb])}")
    return action


def _sentence(refused: Refused) -> str:
    return str(refused).encode(errors="replace").decode() or "The game does not allow that."
