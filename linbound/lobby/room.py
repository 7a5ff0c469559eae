"""One room: its members, their teams, its owner and its spectators."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from linbound.battle.terms import DEFAULT_MOBILE
from linbound.lobby.connection import Audience
from linbound.lobby.outgoing import Outgoing
from linbound.lobby.players import Player
from linbound.store.identity.names import fold, name_key
from linbound.wire.codes import Refusal, Status
from linbound.wire.lobby_events import (
    AllowedItems,
    Left,
    Loadout,
    Owner,
    Presence,
    RoomInfo,
    RoomSettings,
    Seat,
    Spectator,
)

if TYPE_CHECKING:
    from linbound.lobby.hosting import HostedMatch

TEAMS = "ABCD"


@dataclass(slots=True, eq=False)
class Member:
    """A place in a room. An account's outlasts a connection, so `player` may be nobody for a while.

    A spectator has no team. A computer has a strength, and neither an account nor a player.
    """

    room: "Room"
    account_id: int | None
    login: str
    team: str
    ready: bool = False
    player: Player | None = None
    mobiles: tuple[str, str] = (DEFAULT_MOBILE, DEFAULT_MOBILE)
    items: tuple[str, ...] = ()
    strength: str = ""
    connected: bool = True  # As the room was last told.

    @property
    def is_gone(self) -> bool:
        """Whether this is a person for whom the others need wait no longer."""
        return not self.strength and (self.player is None or self.player.is_gone)

    def describe(self) -> bytes:
        if not self.team:
            return Spectator(self.login).encode()
        return Seat(self.login, self.team, self.ready, *self.mobiles, self.strength).encode()

    def describe_loadout(self) -> bytes:
        return Loadout(self.login, self.items).encode()


class Room:
    """Tells everyone in it of every change to it, and calls `moved` as they come and go."""

    def __init__(
        self,
        number: int,
        name: str,
        password: str,
        settings: RoomSettings,
        outgoing: Outgoing,
        moved: Callable[[Player], None],
    ) -> None:
        self.number = number
        self.name = name
        self.named_by: int | None = None  # The account that chose the name.
        self.password = password
        self.settings = settings
        self.allowed_items: tuple[str, ...] | None = None  # None allows all.
        self.members: list[Member] = []  # Those in teams.
        self.spectators: list[Member] = []
        self.owner: Member | None = None
        self.match: HostedMatch | None = None
        self.invited: set[int] = set()  # Accounts that need no password.
        self.kicked: set[int] = set()
        self.audience = Audience(outgoing)
        self._outgoing = outgoing
        self._moved = moved

    @property
    def seats(self) -> int:
        return self.settings.teams * self.settings.team_size

    @property
    def people(self) -> list[Member]:
        """The members who are not computers."""
        return [member for member in self.members if not member.strength]

    @property
    def attending(self) -> list[Member]:
        """The members who are not gone. The others keep their seats only until those are wanted."""
        return [member for member in self.members if not member.is_gone]

    @property
    def everyone(self) -> list[Member]:
        return self.members + self.spectators

    def info(self) -> RoomInfo:
        """The room's row in a list."""
        return RoomInfo(
            self.number,
            self.name,
            bool(self.password),
            "waiting" if self.match is None else "playing",
            self.settings.type,
            self.settings.map,
            len(self.attending if self.match is None else self.members),
            self.seats,
            len(self.spectators),
        )

    def withdraw_name(self) -> None:
        """Go by a name that no player chose."""
        self.name, self.named_by = f"Room {self.number}", None

    def describe_owner(self) -> bytes:
        assert self.owner is not None
        return Owner(self.owner.login).encode()

    def require_owner(self, member: Member) -> None:
        if member is not self.owner:
            raise Refusal(Status.FORBIDDEN, "Only the room's owner may do that.")

    def require_place_in(self, team: str) -> None:
        sizes = self.team_sizes(self.attending)
        if team not in sizes:
            raise Refusal(Status.INVALID, f"This room has no team {team}.")
        if sizes[team] >= self.settings.team_size:
            raise Refusal(Status.FULL, f"Team {team} is full.")

    def find(self, login: str) -> Member:
        """Whoever in the room has this name, or raise Refusal."""
        key = name_key(login) or login  # A computer's name has no key.
        members = {name_key(each.login) or each.login: each for each in self.everyone}
        folded = {fold(own): member for own, member in members.items()}
        if member := members.get(key) or folded.get(fold(key)):
            return member
        raise Refusal(Status.NOT_FOUND, "That player is not in the room.")

    def require_ready(self) -> None:
        """Refuse to start a match, unless all who would play it are here, ready and even."""
        players = self.attending
        if len(set(self.team_sizes(players).values())) > 1:
            raise Refusal(Status.INVALID, "Every team needs the same number of players.")
        if away := [member.login for member in players if not member.connected]:
            raise Refusal(Status.INVALID, f"Away just now: {', '.join(away)}.")
        if waiting := [m.login for m in players if not m.ready and m is not self.owner]:
            raise Refusal(Status.INVALID, f"Not ready: {', '.join(waiting)}.")

    def team_sizes(self, among: list[Member] | None = None) -> dict[str, int]:
        teams = [member.team for member in (self.members if among is None else among)]
        return {team: teams.count(team) for team in TEAMS[: self.settings.teams]}

    def smallest_team(self) -> str:
        sizes, attending = self.team_sizes(), self.team_sizes(self.attending)
        return min(sizes, key=lambda team: (sizes[team], attending[team]))

    def team_audience(self, team: str) -> Audience:
        """A team, or with no name the spectators."""
        audience = Audience(self._outgoing)
        for member in self.members if team else self.spectators:
            if member.team == team and member.player is not None:
                audience.add(member.player.connection)
        return audience

    def add(self, member: Member, player: Player) -> None:
        """Give a player a new place, in a team or among the spectators."""
        self.audience.send(member.describe())
        (self.members if member.team else self.spectators).append(member)
        self.owner = self.owner or member
        self._occupy(member, player)
        self._show_mates(member)
        self.find_owner()

    def return_to(self, member: Member, player: Player) -> None:
        """Give a place to its account's new login, with all that it needs to play on."""
        player.connection.send(self.info().encode())
        self.note_presence(member, connected=True)
        self._occupy(member, player)
        self.find_owner()

    def vacate(self, member: Member) -> None:
        """Part a place from its player, and keep it for the account."""
        if (player := member.player) is not None:
            self.audience.discard(player.connection)
            player.member = member.player = None
            self._moved(player)

    def remove(self, member: Member) -> None:
        """Take a place away."""
        self.vacate(member)
        (self.members if member.team else self.spectators).remove(member)
        self.audience.send(Left(member.login).encode())
        self.find_owner()
        if self.match is not None and member.team:
            self.match.desert(member)

    def note_presence(self, member: Member, connected: bool) -> None:
        """Tell the room if this is news."""
        if member.team and member.connected != connected:
            member.connected = connected
            self.audience.send(Presence(member.login, connected).encode())

    def find_owner(self) -> None:
        """If the owner is gone, pass the room to the longest-standing person who is here."""
        if self.owner is not None and not self.owner.is_gone:
            return
        people = self.people
        present = [member for member in people if not member.is_gone]
        if people and (present or self.owner not in people):
            self.owner = (present or people)[0]
            self.audience.send(self.describe_owner())

    def configure(self, settings: RoomSettings) -> None:
        """Apply settings that seat everyone, moving the newest members of teams that shrank."""
        self.settings = settings
        for member in reversed(self.members):
            sizes = self.team_sizes()
            if member.team not in sizes or sizes[member.team] > settings.team_size:
                member.team, member.ready = self.smallest_team(), bool(member.strength)
                self.audience.send(member.describe())
                self.trade_loadouts(member)

    def allow_only(self, items: tuple[str, ...]) -> None:
        """Take every other item out of the loadouts. Whoever loses one must get ready again."""
        self.allowed_items = items
        for member in self.members:
            kept = tuple(item for item in member.items if item in items)
            if kept != member.items:
                member.items = kept
                self.team_audience(member.team).send(member.describe_loadout())
                self.clear_readiness(member)

    def clear_readiness(self, member: Member) -> None:
        """Tell the room if this is news."""
        if member.ready:
            member.ready = False
            self.audience.send(member.describe())

    def trade_loadouts(self, newcomer: Member) -> None:
        """Let a member who has changed team, and that team, see what the other carries."""
        self._show_mates(newcomer)
        if newcomer.player is not None:
            for payload in self._loadouts_of(newcomer.team, but=newcomer):
                newcomer.player.connection.send(payload)

    def set_match(self, match: "HostedMatch | None") -> None:
        self.match = match
        for member in self.everyone:
            if member.player is not None:
                self._moved(member.player)

    def _loadouts_of(self, team: str, but: Member | None = None) -> list[bytes]:
        mates = (each for each in self.members if each.team == team and each is not but)
        return [mate.describe_loadout() for mate in mates if mate.items]

    def _show_mates(self, member: Member) -> None:
        if member.items:
            own = member.player.connection if member.player else None
            self.team_audience(member.team).send(member.describe_loadout(), but=own)

    def _occupy(self, member: Member, player: Player) -> None:
        member.player, player.member = player, member
        self.audience.add(player.connection)
        send = player.connection.send
        send(self.settings.encode())
        if self.allowed_items is not None:
            send(AllowedItems(self.allowed_items).encode())
        for each in self.everyone:
            send(each.describe())
            if not each.connected:
                send(Presence(each.login, False).encode())
        for payload in self._loadouts_of(member.team):
            send(payload)
        send(self.describe_owner())
        if self.match is not None:
            self.match.describe_to(player)
        self._moved(player)
