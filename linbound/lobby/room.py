"""One room: its members, their teams and its owner."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from linbound.lobby.connection import Audience
from linbound.lobby.outgoing import Outgoing
from linbound.lobby.players import Player
from linbound.wire.codes import Refusal, Status
from linbound.wire.lobby_events import Left, Owner, RoomInfo, RoomSettings, Seat

if TYPE_CHECKING:
    from linbound.lobby.hosting import HostedMatch

TEAMS = "ABCD"


@dataclass(slots=True, eq=False)
class Member:
    """An account's seat. It outlasts a connection, so `player` may be nobody for a while."""

    room: "Room"
    account_id: int
    login: str
    team: str
    ready: bool = False
    player: Player | None = None

    def describe(self) -> bytes:
        return Seat(self.login, self.team, self.ready).encode()


class Room:
    """Tells its members of every change to it."""

    def __init__(
        self, number: int, name: str, password: str, settings: RoomSettings, outgoing: Outgoing
    ) -> None:
        self.number = number
        self.name = name
        self.password = password
        self.settings = settings
        self.members: list[Member] = []
        self.owner: Member | None = None
        self.match: HostedMatch | None = None
        self.invited: set[int] = set()  # Accounts that need no password.
        self.audience = Audience(outgoing)
        self._outgoing = outgoing

    @property
    def seats(self) -> int:
        return self.settings.teams * self.settings.team_size

    def info(self) -> RoomInfo:
        """The room's row in a list."""
        return RoomInfo(
            self.number,
            self.name,
            bool(self.password),
            "waiting" if self.match is None else "playing",
            self.settings.type,
            self.settings.map,
            len(self.members),
            self.seats,
        )

    def describe_owner(self) -> bytes:
        assert self.owner is not None
        return Owner(self.owner.login).encode()

    def require_owner(self, member: Member) -> None:
        if member is not self.owner:
            raise Refusal(Status.FORBIDDEN, "Only the room's owner may do that.")

    def team_sizes(self) -> dict[str, int]:
        teams = [member.team for member in self.members]
        return {team: teams.count(team) for team in TEAMS[: self.settings.teams]}

    def team_audience(self, team: str) -> Audience:
        audience = Audience(self._outgoing)
        for member in self.members:
            if member.team == team and member.player is not None:
                audience.add(member.player.connection)
        return audience

    def add(self, player: Player) -> Member:
        """Seat a player in the smallest team."""
        member = Member(self, player.account.id, player.login, self._smallest_team())
        self.audience.send(member.describe())
        self.members.append(member)
        self.owner = self.owner or member
        self._occupy(member, player)
        return member

    def return_to(self, member: Member, player: Player) -> None:
        """Give a seat to its account's new login, with all that it needs to play on."""
        player.connection.send(self.info().encode())
        self._occupy(member, player)
        self.find_owner()
        if self.match is not None:
            self.match.describe_to(player)

    def vacate(self, member: Member) -> None:
        """Part a seat from its player, and keep it for the account."""
        if member.player is not None:
            self.audience.discard(member.player.connection)
            member.player.member = None
            member.player = None

    def remove(self, member: Member) -> None:
        """Take a seat away."""
        self.vacate(member)
        self.members.remove(member)
        self.audience.send(Left(member.login).encode())
        self.find_owner()
        if self.match is not None:
            self.match.desert(member)

    def find_owner(self) -> None:
        """If the owner is gone, pass the room to the longest-standing member who is here."""
        if self.owner is not None and self.owner.player is not None:
            return
        present = [member for member in self.members if member.player is not None]
        if self.members and (present or self.owner not in self.members):
            self.owner = (present or self.members)[0]
            self.audience.send(self.describe_owner())

    def configure(self, settings: RoomSettings) -> None:
        """Apply settings that seat everyone, moving the newest members of teams that shrank."""
        self.settings = settings
        for member in reversed(self.members):
            sizes = self.team_sizes()
            if member.team not in sizes or sizes[member.team] > settings.team_size:
                member.team, member.ready = self._smallest_team(), False
                self.audience.send(member.describe())

    def _smallest_team(self) -> str:
        sizes = self.team_sizes()
        return min(sizes, key=sizes.__getitem__)

    def _occupy(self, member: Member, player: Player) -> None:
        member.player, player.member = player, member
        connection = player.connection
        self.audience.add(connection)
        connection.send(self.settings.encode())
        for each in self.members:
            connection.send(each.describe())
        connection.send(self.describe_owner())
