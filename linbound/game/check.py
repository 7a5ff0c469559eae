"""Plays seeded random matches of a game, to find its faults before players do."""

import json
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from random import Random
from typing import NamedTuple

from linbound.game.installed import MAX_SEATS
from linbound.game.rules import (
    Action,
    Event,
    Game,
    Joined,
    Left,
    Refused,
    Started,
    Tick,
    TimeUp,
    defines,
)
from linbound.game.search import choose_move
from linbound.game.table import GameFault, Table, places_in, read_action

MAX_EVENTS = 20_000

_BLIND_EVENTS = 300  # For a game without `moves`, which random typing may never finish.
_ANY_TEXT = "1", "2", "7", "0", "-1", "100000", "", "word", "two words", "½ ²", "<b>"
_BLANK_ADVICE = "A computer player leaves text empty. Accept that, or define `computer`."


class CheckFailed(Exception):
    """A match went wrong. If the game raised, that is the cause."""


class Trial(NamedTuple):
    events: int
    finished: bool
    out_of_turn: frozenset[str]
    """The verbs that `moves` lists, and that `update` also took from a player who had none."""


def check_match(game: Game, seed: int, max_events: int = MAX_EVENTS) -> Trial:
    """Play one random match twice, or raise CheckFailed with the seed and what went wrong."""
    first, second = _RandomMatch(game, seed), _RandomMatch(game, seed)
    for match in first, second:
        match.play(max_events)
    for number, (one, other) in enumerate(zip(first.trail, second.trail, strict=False)):
        if one != other:
            raise CheckFailed(
                f"Seed {seed}: a second run differs from event {number}. Use only the `random` "
                "that you are given, read no clock, and keep nothing outside the state."
            )
    out_of_turn = frozenset(first.taken_out_of_turn & first.played)
    return Trial(len(first.trail), first.over or first.is_abandoned(), out_of_turn)


def misspelt_members(game: Game) -> Iterator[tuple[str, str]]:
    """Pairs of a name in a game and the optional member, which it lacks, that was likely meant."""
    known = [name for name in vars(Game) if not name.startswith("_")]
    lacking = [name for name in known if not defines(game, name)]
    for name in dir(game):
        if name not in known and not name.startswith("_"):
            yield from ((name, meant) for meant in get_close_matches(name, lacking, 1, 0.85))


class _RandomMatch:
    """Players make their listed moves, and now and then dawdle, leave, or type anything at all."""

    def __init__(self, game: Game, seed: int) -> None:
        self.trail: list[int] = []
        self.played: set[str] = set()
        self.taken_out_of_turn: set[str] = set()
        self._game, self._seed = game, seed
        self._dice, self._whim = Random(f"game {seed}"), Random(f"players {seed}")
        self._joined = 0
        self._doing: object = "start"

    @property
    def over(self) -> bool:
        return self._table.view is not None and self._table.view.over

    def play(self, max_events: int) -> None:
        try:
            self._begin()
            self._play_on(max_events)
        except Refused as refusal:
            raise self._failure(f"{self._doing} is refused: {refusal}") from None
        except GameFault as fault:
            raise self._failure(f"{self._doing} fails: {fault}") from fault.__cause__

    def _begin(self) -> None:
        game, whim = self._game, self._whim
        self._table = Table.begin(game, self._dice)
        self.trail.append(hash(self._table.state))
        for _ in range(whim.choice(game.seats or range(1, 5))):
            self._join()
        if game.seats:
            options = game.options.items()
            self._apply(Started({name: whim.choice(each or [""]) for name, each in options}))

    def _play_on(self, max_events: int) -> None:
        listed = defines(self._game, "moves")
        leaving = self._whim.choice([0, 1, 2, 5, 12, 30]) if self._whim.random() < 0.2 else None
        for number in range(max_events if listed else min(max_events, _BLIND_EVENTS)):
            if self.is_abandoned():
                return
            if self.over:
                break
            if number == leaving:
                self._apply(Left(self._whim.choice(self._table.players)))
            else:
                self._step(listed)
        if self.over:
            self._check_places()
        elif listed:
            raise self._failure(f"the match has not ended after {max_events:,} events.")

    def is_abandoned(self) -> bool:
        """Whether a departure has left it to the server to end the match."""
        game, view = self._game, self._table.view
        if not (view and game.seats) or view.over or len(view.players) == self._joined:
            return False
        idle = not (game.tick_seconds or view.time_limit or self._movers())
        return len(view.players) < game.seats[0] or (idle and defines(game, "moves"))

    def _movers(self) -> list[str]:
        views = self._table.view.players if self._table.view else {}
        return [player for player, own in views.items() if own.moves]

    def _step(self, listed: bool) -> None:
        game, whim, view = self._game, self._whim, self._table.view
        assert view is not None
        movers = self._movers()
        if game.verbs and (not listed or whim.random() < 0.2):
            self._type_anything(keep=not listed)
        if self.over:
            return
        if view.time_limit and whim.random() < (0.01 if movers or game.tick_seconds else 0.2):
            with suppress(Refused):
                self._apply(TimeUp())
        elif game.tick_seconds and (not movers or whim.random() < 0.8):
            with suppress(Refused):
                self._apply(Tick())
        elif movers:
            self._move(whim.choice(movers))
        elif listed and not view.time_limit:
            if game.seats or self._joined >= MAX_SEATS:
                raise self._failure("the match is not over, but has no moves and no time limit.")
            self._join()

    def _move(self, player: str) -> None:
        assert self._table.view is not None
        move = self._whim.choice(self._table.view.players[player].moves)
        has_blank, has_computer = "" in move.arguments.values(), defines(self._game, "computer")
        if has_computer and (has_blank or self._whim.random() < 0.5):
            self._doing = "computer"
            move = next(filter(None, choose_move(self._table, player, "easy", self._whim)))
        self._doing = move
        self.played.add(move.verb)
        try:
            self._apply(read_action(self._game, player, move.verb, move.arguments))
        except Refused as refusal:
            if has_blank and not has_computer:
                raise Refused(f"{refusal} {_BLANK_ADVICE}") from None
            raise

    def _type_anything(self, keep: bool) -> None:
        """The game may take it or refuse it, but must not raise."""
        whim, table = self._whim, self._table
        verb, expected = whim.choice(list(self._game.verbs.items()))
        arguments = {name: whim.choice(choices or _ANY_TEXT) for name, choices in expected.items()}
        player, movers = whim.choice(table.players), self._movers()
        with suppress(Refused):
            self._apply(Action(player, verb, arguments))
        if self._table is not table and player not in movers:
            self.taken_out_of_turn.add(verb)
        if not keep:
            self._table = table

    def _join(self) -> None:
        self._joined += 1
        try:
            self._apply(Joined(f"p{self._joined}", f"Player {self._joined}"))
        except Refused:
            if self._game.seats or not self._table.players:
                raise

    def _apply(self, event: Event) -> None:
        self._doing = event
        self._table = self._table.after(event, self._dice)
        self.trail.append(hash((self._table.state, repr(self._table.view))))

    def _check_places(self) -> None:
        if defines(self._game, "places"):
            self._doing = "places"
            places = places_in(self._game, json.loads(self._table.state))
            self.trail.append(hash(repr(places)))
            if missing := [player for player in self._table.players if player not in places]:
                raise self._failure(f"places leaves out {', '.join(missing)}.")

    def _failure(self, sentence: str) -> CheckFailed:
        return CheckFailed(f"Seed {self._seed}, event {len(self.trail)}: {sentence}")
