"""What a client knows of the room list, its room and its match, kept up to date from events."""

from dataclasses import dataclass, field
from typing import Self

from linbound.wire.envelope import MalformedDatagram
from linbound.wire.event import Event
from linbound.wire.lobby_events import (
    AllowedItems,
    Left,
    Loadout,
    Owner,
    PageCount,
    Presence,
    RoomGone,
    RoomInfo,
    RoomListed,
    RoomSettings,
    Seat,
    Spectator,
)
from linbound.wire.match_events import (
    Column,
    Crater,
    Died,
    Drop,
    DroppedIn,
    Due,
    MatchStarted,
    MobileState,
    Pickup,
    Position,
    Respawn,
    Results,
    Score,
    Shot,
    Skipped,
    SuddenDeath,
    Target,
    Targets,
    Turn,
    TurnOrder,
    Weather,
    Wind,
)
from linbound.wire.replay import Moment, unpack


@dataclass
class RoomListView:
    """The page of the room list that the client watches."""

    page: int
    pages: int = 1
    by_number: dict[int, RoomInfo] = field(default_factory=dict)

    @property
    def rooms(self) -> list[RoomInfo]:
        """Oldest first."""
        return [self.by_number[number] for number in sorted(self.by_number)]

    def apply(self, event: Event) -> None:
        match event:
            case RoomListed():
                self.by_number[event.number] = event
            case RoomGone():
                self.by_number.pop(event.number, None)
            case PageCount():
                self.pages = event.count


@dataclass
class RoomView:
    """The room that `viewer` is in. `allowed_items` is None while all are allowed."""

    number: int
    viewer: str | None = field(default=None, compare=False)
    settings: RoomSettings | None = None
    allowed_items: tuple[str, ...] | None = None
    seats: dict[str, Seat] = field(default_factory=dict)
    loadouts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    spectators: set[str] = field(default_factory=set)
    disconnected: set[str] = field(default_factory=set)
    owner: str | None = None

    @property
    def teams(self) -> dict[str, str]:
        return {login: seat.team for login, seat in self.seats.items()}

    @property
    def can_start(self) -> bool:
        """Whether the teams are equal and everyone but the owner is ready."""
        teams = list(self.teams.values())
        return (
            self.settings is not None
            and len(set(teams)) == self.settings.teams
            and len({teams.count(team) for team in teams}) == 1
            and all(seat.ready or login == self.owner for login, seat in self.seats.items())
        )

    def apply(self, event: Event) -> None:
        match event:
            case RoomSettings():
                self.settings = event
            case AllowedItems():
                self.allowed_items = event.items
            case Seat():
                self.seats[event.login] = event
                self._forget_others_loadouts()
            case Loadout():
                self.loadouts[event.login] = event.items
            case Spectator():
                self.spectators.add(event.login)
            case Presence(login, connected=True):
                self.disconnected.discard(login)
            case Presence(login):
                self.disconnected.add(login)
            case Owner():
                self.owner = event.login
            case Left(login):
                self.seats.pop(login, None)
                self.loadouts.pop(login, None)
                self.spectators.discard(login)
                self.disconnected.discard(login)

    def _forget_others_loadouts(self) -> None:
        teams = self.teams
        own = teams.get(self.viewer or "")
        self.loadouts = {k: items for k, items in self.loadouts.items() if teams.get(k) == own}


@dataclass
class MatchView:
    """The match being played, or the last one. `results` is set when it is over."""

    id: str
    mask_hash: str
    settings: RoomSettings
    teams: dict[str, str]
    positions: dict[str, Position] = field(default_factory=dict)
    mobiles: dict[str, MobileState] = field(default_factory=dict)
    dead: set[str] = field(default_factory=set)
    respawns: dict[str, Respawn] = field(default_factory=dict)
    craters: list[Crater] = field(default_factory=list)
    drops: dict[int, Drop] = field(default_factory=dict)
    targets: tuple[Target, ...] = ()
    score: Score | None = None
    wind: Wind = field(default_factory=lambda: Wind(0, 0))
    weather: tuple[Column, ...] = ()
    order: tuple[Due, ...] = ()
    turn: Turn | None = None
    sudden_death: str | None = None
    results: Results | None = None

    @classmethod
    def begun(cls, started: MatchStarted, room: RoomView) -> Self | None:
        """The match that a 115 starts, unless the room was never described."""
        if room.settings is None:
            return None
        return cls(started.match_id, started.mask_hash, room.settings, room.teams)

    @property
    def is_under_way(self) -> bool:
        """Whether every player's mobile has been described, and the match is not over."""
        return self.results is None and self.teams.keys() <= self.mobiles.keys()

    @property
    def living(self) -> list[Position]:
        """The positions of those still in play."""
        return [position for login, position in self.positions.items() if login not in self.dead]

    def apply(self, event: Event) -> None:
        self._follow_players(event)
        self._follow_field(event)
        match event:
            case Turn():
                self.turn = event
            case TurnOrder():
                self.order = event.players
            case Shot() | Skipped():
                self.turn = None
            case Score():
                self.score = event
            case SuddenDeath():
                self.sudden_death = event.kind
            case Results():
                self.results, self.turn = event, None

    def _follow_players(self, event: Event) -> None:
        match event:
            case Position():
                self.positions[event.login] = event
            case MobileState():
                self.mobiles[event.login] = event
            case Died():
                self.dead.add(event.login)
                if self.turn is not None and self.turn.login == event.login:
                    self.turn = None
            case Respawn(login, turns=0):
                self.respawns.pop(login, None)
            case Respawn():
                self.respawns[event.login] = event
            case DroppedIn():
                self.dead.discard(event.login)
                self.respawns.pop(event.login, None)

    def _follow_field(self, event: Event) -> None:
        match event:
            case Crater():
                self.craters.append(event)
            case Wind():
                self.wind = event
            case Weather():
                self.weather = event.columns
            case Targets():
                self.targets = event.targets
            case Drop():
                self.drops[event.number] = event
            case Pickup():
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
            if isinstance(event, MatchStarted) and (match := MatchView.begun(event, room)):
                return cls(room, match, moments)
            room.apply(event)
        raise MalformedDatagram("a replay in which no match starts")
