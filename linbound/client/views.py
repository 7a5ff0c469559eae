"""What a client knows of the room list, its room and its match, kept up to date from events."""

import json
from dataclasses import dataclass, field
from typing import Self

from linbound.client.game_view import GameView
from linbound.wire import lobby_events, match_events
from linbound.wire.codes import DEFAULT_GAME, Refusal, Status
from linbound.wire.envelope import MalformedDatagram
from linbound.wire.event import Event
from linbound.wire.game_events import GameSettings, View, ViewJoiner
from linbound.wire.replay import Moment, unpack
from linbound.wire.tournament_events import TournamentRoom

Choices = dict[str, list[str] | None]
"""Arguments or options by name, each with its choices, or None for any text."""


@dataclass
class RoomListView:
    """The page of the room list that the client watches."""

    page: int
    pages: int = 1
    by_number: dict[int, lobby_events.RoomInfo] = field(default_factory=dict)

    @property
    def rooms(self) -> list[lobby_events.RoomInfo]:
        """Oldest first."""
        return [self.by_number[number] for number in sorted(self.by_number)]

    def apply(self, event: Event) -> None:
        match event:
            case lobby_events.RoomListed():
                self.by_number[event.number] = event
            case lobby_events.RoomGone():
                self.by_number.pop(event.number, None)
            case lobby_events.PageCount():
                self.pages = event.count


@dataclass
class RoomView:
    """The room that `viewer` is in. `allowed_items` is None while all are allowed.

    Those in `disconnected` are away, and some of them are also `gone`: a match starts without them.
    `tournament` is the number of the one that made the room, or else 0.
    """

    number: int
    viewer: str | None = field(default=None, compare=False)
    settings: lobby_events.RoomSettings | GameSettings | None = None
    allowed_items: tuple[str, ...] | None = None
    seats: dict[str, lobby_events.Seat] = field(default_factory=dict)
    loadouts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    spectators: set[str] = field(default_factory=set)
    disconnected: set[str] = field(default_factory=set)
    owner: str | None = None
    gone: set[str] = field(default_factory=set)
    rated: bool = True
    tournament: int = 0
    programs: set[str] = field(default_factory=set)
    verbs: dict[str, Choices] = field(default_factory=dict)
    option_choices: Choices = field(default_factory=dict)
    _joiner: ViewJoiner = field(default_factory=ViewJoiner, repr=False, compare=False)

    @property
    def game(self) -> str:
        return self.settings.game if isinstance(self.settings, GameSettings) else DEFAULT_GAME

    @property
    def options(self) -> dict[str, str]:
        """What the owner has chosen from `option_choices`."""
        return json.loads(self.settings.options) if isinstance(self.settings, GameSettings) else {}

    @property
    def teams(self) -> dict[str, str]:
        return {login: seat.team for login, seat in self.seats.items()}

    @property
    def can_start(self) -> bool:
        """Whether there are enough players in equal teams, and all are here and ready."""
        seats = [seat for login, seat in self.seats.items() if login not in self.gone]
        teams = [seat.team for seat in seats]
        if isinstance(self.settings, lobby_events.RoomSettings):
            sizes = {teams.count(team) for team in teams}
            fewest = 2 if self.settings.team_size == 1 else self.settings.teams
            enough = len(set(teams)) >= fewest and len(sizes) == 1
        else:
            enough = self.settings is not None and len(seats) >= self.settings.min_seats
        return enough and all(
            seat.login not in self.disconnected and (seat.ready or seat.login == self.owner)
            for seat in seats
        )

    def apply(self, event: Event) -> None:
        match event:
            case lobby_events.RoomSettings() | GameSettings():
                self.settings = event
            case lobby_events.AllowedItems():
                self.allowed_items = event.items
            case lobby_events.Program():
                self.programs.add(event.login)
            case TournamentRoom():
                self.tournament = event.tournament
            case lobby_events.Rated():
                self.rated = event.rated
            case View("rules") if rules := self._joiner.add(event):
                self.verbs, self.option_choices = rules["verbs"], rules["options"]
            case _:
                self._follow_members(event)

    def _follow_members(self, event: Event) -> None:
        match event:
            case lobby_events.Seat():
                self.seats[event.login] = event
                self._forget_others_loadouts()
            case lobby_events.Loadout():
                self.loadouts[event.login] = event.items
            case lobby_events.Spectator():
                self.spectators.add(event.login)
            case lobby_events.Presence(login, connected, gone):
                (self.disconnected.discard if connected else self.disconnected.add)(login)
                (self.gone.add if gone else self.gone.discard)(login)
            case lobby_events.Owner():
                self.owner = event.login
            case lobby_events.Left(login):
                self.seats.pop(login, None)
                self.loadouts.pop(login, None)
                self.spectators.discard(login)
                self.disconnected.discard(login)
                self.gone.discard(login)
                self.programs.discard(login)

    def _forget_others_loadouts(self) -> None:
        teams = self.teams
        own = teams.get(self.viewer or "")
        self.loadouts = {k: items for k, items in self.loadouts.items() if teams.get(k) == own}


@dataclass
class MatchView(GameView):
    """The match being played, or the last one. `results` is set when it is over.

    The artillery game fills the fields from `positions` to `sudden_death`, and any other game
    those of `GameView`.
    """

    id: str
    mask_hash: str
    settings: lobby_events.RoomSettings | GameSettings
    teams: dict[str, str]
    positions: dict[str, match_events.Position] = field(default_factory=dict)
    mobiles: dict[str, match_events.MobileState] = field(default_factory=dict)
    dead: set[str] = field(default_factory=set)
    respawns: dict[str, match_events.Respawn] = field(default_factory=dict)
    craters: list[match_events.Crater] = field(default_factory=list)
    drops: dict[int, match_events.Drop] = field(default_factory=dict)
    targets: tuple[match_events.Target, ...] = ()
    score: match_events.Score | None = None
    wind: match_events.Wind = field(default_factory=lambda: match_events.Wind(0, 0))
    weather: tuple[match_events.Column, ...] = ()
    order: tuple[match_events.Due, ...] = ()
    turn: match_events.Turn | None = None
    sudden_death: str | None = None
    results: match_events.Results | None = None

    @classmethod
    def begun(cls, started: match_events.MatchStarted, room: RoomView) -> Self | None:
        """The match that an event starts, unless the room was never described."""
        if room.settings is None:
            return None
        return cls(started.match_id, started.mask_hash, room.settings, room.teams)

    @property
    def is_under_way(self) -> bool:
        """Whether the match has been described in full, and is not over."""
        if isinstance(self.settings, GameSettings):
            return self.results is None and self.number is not None
        return self.results is None and self.teams.keys() <= self.mobiles.keys()

    @property
    def ground(self) -> tuple[str, str]:
        """The map and its side, or raise Refusal if the game is not the artillery game."""
        if isinstance(self.settings, GameSettings):
            raise Refusal(Status.INVALID, "This game is not played on a map.")
        return self.settings.map, self.settings.side

    @property
    def living(self) -> list[match_events.Position]:
        """The positions of those still in play."""
        return [position for login, position in self.positions.items() if login not in self.dead]

    def apply(self, event: Event) -> None:
        self._follow_players(event)
        self._follow_field(event)
        match event:
            case match_events.Turn():
                self.turn = event
            case match_events.TurnOrder():
                self.order = event.players
            case match_events.Shot() | match_events.Skipped():
                self.turn = None
            case match_events.Score():
                self.score = event
            case match_events.SuddenDeath():
                self.sudden_death = event.kind
            case match_events.Results():
                self.results, self.turn = event, None
                self.moves, self.waiting = [], []
            case View() if self.results is None:
                self._add_piece(event)

    def _follow_players(self, event: Event) -> None:
        match event:
            case match_events.Position():
                self.positions[event.login] = event
            case match_events.MobileState():
                self.mobiles[event.login] = event
            case match_events.Died():
                self.dead.add(event.login)
                if self.turn is not None and self.turn.login == event.login:
                    self.turn = None
            case match_events.Respawn(login, turns=0):
                self.respawns.pop(login, None)
            case match_events.Respawn():
                self.respawns[event.login] = event
            case match_events.DroppedIn():
                self.dead.discard(event.login)
                self.respawns.pop(event.login, None)

    def _follow_field(self, event: Event) -> None:
        match event:
            case match_events.Crater():
                self.craters.append(event)
            case match_events.Wind():
                self.wind = event
            case match_events.Weather():
                self.weather = event.columns
            case match_events.Targets():
                self.targets = event.targets
            case match_events.Drop():
                self.drops[event.number] = event
            case match_events.Pickup():
                self.drops.pop(event.number, None)


@dataclass(frozen=True)
class Replay:
    """A match as a spectator saw it: the room and the match at the start, and every moment."""

    room: RoomView
    match: MatchView
    moments: list[Moment]

    @classmethod
    def from_packed(cls, packed: bytes) -> Self:
        """Read a replay as it is stored and sent, or raise MalformedDatagram."""
        room, moments = RoomView(0), unpack(packed)
        for _, event in moments:
            if isinstance(event, match_events.MatchStarted) and (
                match := MatchView.begun(event, room)
            ):
                return cls(room, match, moments)
            room.apply(event)
        raise MalformedDatagram("a replay in which no match starts")
