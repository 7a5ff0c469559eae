"""What a client knows of its room and its match, kept up to date from events."""

from dataclasses import dataclass, field

from linbound.wire.event import Event
from linbound.wire.lobby_events import Left, Owner, RoomSettings, Seat
from linbound.wire.match_events import (
    Crater,
    Died,
    Position,
    Results,
    Shot,
    Skipped,
    SuddenDeath,
    Turn,
    Wind,
)


@dataclass
class RoomView:
    """The room that the client is in."""

    number: int
    settings: RoomSettings | None = None
    seats: dict[str, Seat] = field(default_factory=dict)
    owner: str | None = None

    @property
    def can_start(self) -> bool:
        """Whether the teams are equal and everyone but the owner is ready."""
        teams = [seat.team for seat in self.seats.values()]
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
            case Seat():
                self.seats[event.login] = event
            case Owner():
                self.owner = event.login
            case Left():
                self.seats.pop(event.login, None)


@dataclass
class MatchView:
    """The match being played, or the last one. `results` is set when it is over."""

    id: str
    mask_hash: str
    settings: RoomSettings
    teams: dict[str, str]
    positions: dict[str, Position] = field(default_factory=dict)
    dead: set[str] = field(default_factory=set)
    craters: list[Crater] = field(default_factory=list)
    wind: Wind = field(default_factory=lambda: Wind(0, 0))
    turn: Turn | None = None
    sudden_death: str | None = None
    results: Results | None = None

    @property
    def is_under_way(self) -> bool:
        """Whether every player has been placed, and the match is not over."""
        return self.results is None and self.teams.keys() <= self.positions.keys()

    @property
    def living(self) -> list[Position]:
        """The positions of those still in play."""
        return [position for login, position in self.positions.items() if login not in self.dead]

    def apply(self, event: Event) -> None:
        match event:
            case Position():
                self.positions[event.login] = event
            case Crater():
                self.craters.append(event)
            case Wind():
                self.wind = event
            case Turn():
                self.turn = event
            case Shot() | Skipped():
                self.turn = None
            case Died():
                self.dead.add(event.login)
                if self.turn is not None and self.turn.login == event.login:
                    self.turn = None
            case SuddenDeath():
                self.sudden_death = event.kind
            case Results():
                self.results, self.turn = event, None
