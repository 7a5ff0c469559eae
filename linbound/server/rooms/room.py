"""One room: its members, their teams, its owner and its spectators."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from random import Random
from typing import Protocol

from linbound.game import Aside, Entrant, Latest, Output, Setup
from linbound.server.sessions.audience import Audience
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import Player
from linbound.server.sessions.outgoing import Outgoing
from linbound.store.identity.names import fold, name_key
from linbound.store.results import PairingKey
from linbound.wire.codes import DEFAULT_GAME, TEAMS, Refusal, Status
from linbound.wire.community_events import RoomInvitation
from linbound.wire.game_events import GameInvitation
from linbound.wire.lobby_events import Left, Owner, Presence, Program, Rated, RoomInfo, Spectator
from linbound.wire.request import SessionState
from linbound.wire.tournament_events import TournamentRoom

# No login can hold a space.
NO_OWNER = "The server"
_COMPUTERS = [
    f"{name} (CPU)"
    for name in (
        "Bolt",
        "Cog",
        "Dynamo",
        "Flux",
        "Gizmo",
        "Rivet",
        "Widget",
        "Piston",
        "Ratchet",
        "Spindle",
        "Valve",
        "Winch",
    )
]


@dataclass(slots=True, eq=False, kw_only=True)
class Member(Entrant):
    """A place in a room. An account's outlasts a connection, so `player` may be nobody for a while.

    A spectator has no team. A computer has neither an account nor a player.
    """

    room: "Room"
    account_id: int | None = None
    player: Player | None = None
    connected: bool = True  # As the room was last told.
    shown_gone: bool = False
    awaited: bool = False  # The room has been restored, and they still have time to come back.
    stood_aside: bool = False  # A spectator only because they were gone when their seat was wanted.
    is_program: bool = False
    prompt_id: int = 0

    @property
    def is_gone(self) -> bool:
        return not (self.strength or self.awaited) and (self.player is None or self.player.is_gone)

    def describe(self) -> bytes:
        event = self.room.setup.describe_seat(self) if self.team else Spectator(self.login)
        return event.encode()

    def describe_presence(self) -> bytes:
        return Presence(self.login, self.connected, self.shown_gone).encode()

    def require_team(self) -> None:
        if not self.team:
            raise Refusal(Status.FORBIDDEN, "A spectator can only watch and chat.")

    def tell(self, output: Output, cause: Connection | None = None) -> None:
        """Send as much of an output as this member may see, as the answer if they are its cause."""
        if self.player is None:
            return
        connection, prompts = self.player.connection, False
        assert not isinstance(output, Latest)
        if not isinstance(output, Aside):
            event = output
        elif self.team and self.login in output.logins:
            event, prompts = output.event, output.prompt
        elif output.public is not None:
            event = output.public
        else:
            return
        answers = connection is cause and connection.request is not None
        (connection.reply if answers else connection.send)(event.encode())
        if prompts:
            self.prompt_id = connection.channel.last_queued_id


@dataclass(slots=True)
class Reservation:
    """A room is kept for one match of a tournament, between these accounts, a team for each.

    Nobody owns it, so nobody can change it or start it. It is saved with the room.
    """

    pairing: PairingKey
    accounts: list[int]
    has_begun: bool = False


class RoomMatch(Protocol):
    """What a room tells the match that is being played in it."""

    @property
    def entrants(self) -> Container[str]: ...

    def admit(self, member: Member, player: Player) -> None: ...

    def departed(self, member: Member) -> None: ...

    def describe_to(self, member: Member) -> None: ...


class Room:
    """Tells everyone in it of every change to it, and calls `moved` as they come and go.

    Whoever changes what is saved of a room calls its `changed`.
    """

    def __init__(
        self,
        number: int,
        name: str,
        password: str,
        game: str,
        setup: Setup,
        outgoing: Outgoing,
        moved: Callable[[Player], None],
        changed: Callable[["Room"], None],
    ) -> None:
        self.number = number
        self.name = name
        self.named_by: int | None = None  # The account that chose the name.
        self.password = password
        self.game = game
        self.setup = setup
        self.rated = True
        self.reserved: Reservation | None = None
        self.members: list[Member] = []  # Those in teams.
        self.spectators: list[Member] = []
        self.owner: Member | None = None
        self.match: RoomMatch | None = None
        self.invited: set[int] = set()  # Accounts that need no password.
        self.kicked: set[int] = set()
        self.closed = False
        self.audience = Audience(outgoing)
        self._outgoing = outgoing
        self._moved = moved
        self._changed = changed

    @property
    def seats(self) -> int:
        if self.reserved:
            return len(self.reserved.accounts)
        return self.setup.teams * self.setup.team_size

    @property
    def is_spent(self) -> bool:
        """Whether it was reserved for a match that is now over."""
        return self.reserved is not None and self.reserved.has_begun and self.match is None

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

    def changed(self) -> None:
        self._changed(self)

    def info(self) -> RoomInfo:
        """The room's row in a list."""
        return RoomInfo(
            self.number,
            self.name,
            bool(self.password),
            "waiting" if self.match is None else "playing",
            self.setup.mode,
            self.setup.map,
            len(self.attending if self.match is None else self.members),
            self.seats,
            len(self.spectators),
            self.game,
            unrated=not self.rated,
        )

    def invitation(self, inviter: str) -> RoomInvitation | GameInvitation:
        if self.game == DEFAULT_GAME:
            return RoomInvitation(inviter, self.number, self.name)
        return GameInvitation(inviter, self.number, self.name, "", self.game)

    def withdraw_name(self) -> None:
        """Go by a name that no player chose."""
        self.name, self.named_by = f"Room {self.number}", None
        self.changed()

    def describe_owner(self) -> bytes:
        return Owner(self.owner.login if self.owner else NO_OWNER).encode()

    def require_seat_for(self, account_id: int) -> None:
        if self.reserved and (self.reserved.has_begun or account_id not in self.reserved.accounts):
            raise Refusal(Status.FULL, "The seats of this room are for a tournament's match.")
        if len(self.attending) >= self.seats:
            raise Refusal(Status.FULL, "The room is full.")

    def require_place_in(self, team: str) -> None:
        if self.reserved:
            raise Refusal(Status.INVALID, "The tournament has chosen the teams.")
        sizes = self.team_sizes(self.attending)
        if team not in sizes:
            raise Refusal(Status.INVALID, f"This room has no team {team}.")
        if sizes[team] >= self.setup.team_size:
            raise Refusal(Status.FULL, "That team is full.")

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
        self.setup.check_teams(self.team_sizes(players).values())
        if away := [member.login for member in players if not member.connected]:
            raise Refusal(Status.INVALID, f"Away just now: {', '.join(away)}.")
        if waiting := [m.login for m in players if not m.ready and m is not self.owner]:
            raise Refusal(Status.INVALID, f"Not ready: {', '.join(waiting)}.")

    def team_sizes(self, among: list[Member] | None = None) -> dict[str, int]:
        teams = [member.team for member in (self.members if among is None else among)]
        return {team: teams.count(team) for team in TEAMS[: self.setup.teams]}

    def team_for(self, account_id: int) -> str:
        if self.reserved:
            return TEAMS[self.reserved.accounts.index(account_id)]
        return self.smallest_team()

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
        if not self.reserved:
            self.owner = self.owner or member
        self._occupy(member, player)
        self._show_kits([member], self._mates_of(member))
        self.find_owner()
        self.changed()

    def return_to(self, member: Member, player: Player) -> None:
        """Give a place to its account's new login, with all that it needs to play on."""
        member.player, member.awaited = player, False
        player.connection.send(self.info().encode())
        self.note_presence(member, connected=True)
        self._occupy(member, player)
        self.find_owner()
        self.changed()  # Saving it shows whether the room is still this world's.

    def vacate(self, member: Member) -> None:
        """Part a place from its player, and keep it for the account."""
        if (player := member.player) is not None:
            self.audience.discard(player.connection)
            member.player, player.room_number, player.connection.state = None, 0, SessionState.LOBBY
            self._moved(player)

    def remove(self, member: Member) -> None:
        """Take a place away."""
        self.vacate(member)
        (self.members if member.team else self.spectators).remove(member)
        self.audience.send(Left(member.login).encode())
        self.changed()
        self.find_owner()
        if self.match is not None and member.team:
            self.match.departed(member)

    def note_presence(self, member: Member, connected: bool) -> None:
        """Tell the room if this is news."""
        gone = not connected and member.is_gone and self.match is None
        if member.team and (member.connected, member.shown_gone) != (connected, gone):
            member.connected, member.shown_gone = connected, gone
            self.audience.send(member.describe_presence())

    def find_owner(self) -> None:
        """If the owner is gone, pass the room to the longest-standing person who is here."""
        if self.reserved or (self.owner is not None and not self.owner.is_gone):
            return
        people = self.people
        present = [member for member in people if not member.is_gone]
        if people and (present or self.owner not in people):
            self.owner = (present or people)[0]
            self.changed()
            self.audience.send(self.describe_owner())

    def announce(self, output: Output, cause: Connection | None = None) -> bytes | None:
        """Send what the game has said, and return what a spectator gets of it."""
        if isinstance(output, Aside):
            for member in self.everyone:
                if output.public is not None or member.login in output.logins:
                    member.tell(output, cause)
            return None if output.public is None else output.public.encode()
        assert not isinstance(output, Latest)
        payload = output.encode()
        if cause is not None and cause.request is not None:
            self.audience.relay(payload, cause)
        else:
            self.audience.send(payload)
        return payload

    def send_latest(self, latest: Latest) -> list[bytes]:
        """Send messages that may be lost, and return what a spectator gets of them."""
        public = [event.encode() for event in latest.public]
        for member in self.everyone:
            if member.player is not None:
                own = latest.own.get(member.login) if member.team else None
                payloads = [event.encode() for event in own] + public if own else public
                self._outgoing.send_latest(member.player.connection, payloads)
        return public

    def add_computer(self, strength: str, team: str, choice: str, random: Random) -> Member:
        """Put a computer in a team that has a place. The caller tells the room."""
        taken = {member.login for member in self.members}
        name = next(name for name in _COMPUTERS if name not in taken)
        member = Member(name, team, ready=True, strength=strength, room=self)
        member.kit = self.setup.new_kit(member, choice, random)
        self.members.append(member)
        self.changed()
        return member

    def refresh(self) -> None:
        """Catch up with what the game has reloaded. No match may be under way."""
        for output in self.setup.refresh(self.members):
            self.announce(output)
            self.changed()

    def fit_teams(self) -> None:
        """After a change to the setup, move the newest members of teams that shrank."""
        for member in reversed(self.members):
            sizes = self.team_sizes()
            if member.team not in sizes or sizes[member.team] > self.setup.team_size:
                member.team, member.ready = self.smallest_team(), bool(member.strength)
                self.audience.send(member.describe())
                self.trade_kits(member)

    def clear_readiness(self, member: Member) -> None:
        """Tell the room if this is news."""
        if member.ready:
            member.ready = False
            self.audience.send(member.describe())

    def trade_kits(self, newcomer: Member) -> None:
        """Let a member who has changed team, and that team, see what the other carries."""
        self._show_kits([newcomer], self._mates_of(newcomer))
        self._show_kits(self._mates_of(newcomer), [newcomer])

    def set_match(self, match: RoomMatch | None) -> None:
        self.match = match
        if self.reserved and match is not None:
            self.reserved.has_begun = True
        self.changed()
        for member in self.everyone:
            if member.player is not None:
                self._place(member.player)
                if match is None:
                    self.note_presence(member, member.connected)

    def _mates_of(self, member: Member) -> list[Member]:
        return [each for each in self.members if each.team == member.team and each is not member]

    def _show_kits(self, owners: Iterable[Member], viewers: list[Member]) -> None:
        for owner in owners:
            for event in self.setup.describe_kit(owner) if owner.team else ():
                for viewer in viewers:
                    viewer.tell(event)

    def _occupy(self, member: Member, player: Player) -> None:
        member.player, member.is_program = player, player.account.is_program
        if member.is_program:
            self.audience.send(Program(member.login).encode())
        self.audience.add(player.connection)
        send = player.connection.send
        for event in self.setup.describe():
            send(event.encode())
        if not self.rated:
            send(Rated(False).encode())
        for each in self.everyone:
            send(each.describe())
            if each.is_program:
                send(Program(each.login).encode())
            if not each.connected:
                send(each.describe_presence())
        self._show_kits([each for each in self.members if each.team == member.team], [member])
        send(self.describe_owner())
        if self.reserved:
            send(TournamentRoom(*self.reserved.pairing[:2]).encode())
        if self.match is not None:
            self.match.describe_to(member)
        self._place(player)

    def _place(self, player: Player) -> None:
        player.room_number = self.number
        player.connection.state = SessionState.ROOM if self.match is None else SessionState.MATCH
        self._moved(player)
