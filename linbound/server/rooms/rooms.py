"""All of a server's rooms, and where each account sits."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Mapping
from hmac import compare_digest
from math import ceil
from random import Random

from linbound.game import RoomGame, Setup
from linbound.net.limits import TokenBuckets
from linbound.server.rooms.room import Member, Reservation, Room
from linbound.server.sessions.audience import Audience
from linbound.server.sessions.connection import Reach
from linbound.server.sessions.logins import Player
from linbound.server.sessions.outgoing import Outgoing
from linbound.server.signal import Signal
from linbound.store.identity.passwords import normalize_password
from linbound.wire.codes import ANY_GAME, CloseReason, Refusal, Status
from linbound.wire.lobby_events import Dressed, Left
from linbound.wire.requests.rooms import JoinRoom, Spectate

PAGE_SIZE = 20
GUESSES_PER_MINUTE = 10


class Rooms:
    """The open rooms. A number is never reused, so a stale one cannot lead to the wrong room."""

    def __init__(
        self,
        outgoing: Outgoing,
        games: Mapping[str, RoomGame],
        new_number: Callable[[], int],
        random: Random,
    ) -> None:
        self.on_moved = Signal[[Player]]()
        self.on_changed = Signal[[Room]]()
        self._outgoing = outgoing
        self._games = games
        self._random = random
        self._new_number = new_number
        self._by_number: dict[int, Room] = {}
        self._by_namer: dict[int, set[Room]] = {}
        self._listed: dict[str, list[int]] = {name: [] for name in (ANY_GAME, *games)}
        self._seats: dict[int, Member] = {}
        self._guesses = TokenBuckets(GUESSES_PER_MINUTE / 60, GUESSES_PER_MINUTE)

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._by_number.values()))

    def __len__(self) -> int:
        return len(self._by_number)

    def pages(self, game: str = ANY_GAME) -> int:
        """How many pages a game's list has. With no rooms it has one, which is empty."""
        return max(1, ceil(len(self._listed.get(game, ())) / PAGE_SIZE))

    def get(self, number: int) -> Room | None:
        return self._by_number.get(number)

    def require(self, number: int, game: str = ANY_GAME) -> Room:
        room = self._by_number.get(number)
        if room is None or game not in (ANY_GAME, room.game):
            raise Refusal(Status.NOT_FOUND, "There is no such room.")
        return room

    def open_to(self, player: Player, request: JoinRoom | Spectate, now: float) -> Room:
        """Return a room that this player may enter, or refuse."""
        room, password = self.require(request.room_number, request.game), request.password
        guesser = player.connection.origin, room.number
        if player.account.id in room.kicked:
            raise Refusal(Status.BANNED, "You were kicked from this room.")
        if not room.password or player.account.id in room.invited:
            return room
        if not self._guesses.available(guesser, now):
            raise Refusal(Status.BUSY, "Too many wrong passwords for this room; wait a minute.")
        right, typed = normalize_password(room.password), normalize_password(password)
        if not compare_digest(right.encode(), typed.encode()):
            self._guesses[guesser].take(now)
            raise Refusal(Status.FORBIDDEN, "Wrong password for this room.")
        return room

    def seat_of(self, account_id: int) -> Member | None:
        return self._seats.get(account_id)

    def member(self, player: Player) -> Member:
        """The place of a player who is known to be in a room."""
        return self._seats[player.account.id]

    def owned_by(self, player: Player) -> Room:
        """The room of a player who is known to be in one, or refuse all but its owner."""
        member = self.member(player)
        if member is not member.room.owner:
            raise Refusal(Status.FORBIDDEN, "Only the room's owner may do that.")
        return member.room

    def audience_of(self, player: Player, whole_room: bool) -> Audience:
        """A player's room or team."""
        if (member := self._seats.get(player.account.id)) is None:
            raise Refusal(Status.INVALID, "You are not in a room.")
        return member.room.audience if whole_room else member.room.team_audience(member.team)

    def game(self, name: str) -> RoomGame:
        if name not in self._games:
            raise Refusal(Status.NOT_FOUND, "This server does not have that game.")
        return self._games[name]

    def require_computers(self, name: str) -> None:
        if not self.game(name).computers:
            raise Refusal(Status.INVALID, "This game has no computer players.")

    def page(self, page: int, game: str = ANY_GAME) -> list[Room]:
        numbers = self._listed.get(game, [])[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
        return [self._by_number[number] for number in numbers]

    def create(
        self, name: str, password: str, game: str, setup: Setup, reserved: Reservation | None = None
    ) -> Room:
        """Open a room, for its creator to join at once."""
        room = self.make(self._new_number(), name, password, game, setup)
        room.reserved = reserved
        self.open(room)
        return room

    def make(self, number: int, name: str, password: str, game: str, setup: Setup) -> Room:
        signals = self.on_moved, self.on_changed
        return Room(number, name, password, game, setup, self._outgoing, *signals)

    def open(self, room: Room, members: Iterable[Member] = (), owner: str = "") -> None:
        """List a room. One that has been restored has its members, who are yet to come back."""
        self._by_number[room.number] = room
        for name in ANY_GAME, room.game:
            insort(self._listed[name], room.number)
        for member in members:
            (room.members if member.team else room.spectators).append(member)
            if member.account_id is not None:
                self._seats[member.account_id] = member
                if not room.reserved and (room.owner is None or member.login == owner):
                    room.owner = member
        room.changed()

    def credit_name(self, room: Room, account_id: int) -> None:
        """Note who chose a room's name."""
        room.named_by = account_id
        self._by_namer.setdefault(account_id, set()).add(room)

    def withdraw_names(self, account_id: int) -> None:
        """Rename the rooms that an account named, even those that it has left."""
        for room in self._by_namer.pop(account_id, ()):
            room.withdraw_name()

    def join(
        self, room: Room, player: Player, watching: bool = False, choice: str | None = None
    ) -> None:
        self.seat(self.new_member(room, player, watching, choice), player)

    def new_member(
        self, room: Room, player: Player, watching: bool = False, choice: str | None = None
    ) -> Member:
        """Make a place in the smallest team, or among the spectators, for `seat` to give.

        One who comes with a `choice`, as to a quick match, is ready.
        """
        team = "" if watching else room.team_for(player.account.id)
        member = Member(
            player.login, team, choice is not None, room=room, account_id=player.account.id
        )
        if team:
            member.kit = room.setup.new_kit(member, choice or "", self._random)
        return member

    def seat(self, member: Member, player: Player) -> None:
        self._seats[player.account.id] = member
        member.room.add(member, player)
        self.relieve(member.room, member.team)

    def fit_teams(self, room: Room) -> None:
        """After a change to the setup. If seats are short, those who are gone stand aside."""
        while len(room.members) > room.seats:
            member = max(
                reversed(room.members), key=lambda each: (each.is_gone, bool(each.strength))
            )
            (self._put_out if member.strength else self._stand_aside)(member)
        room.fit_teams()

    def reseat(self, room: Room) -> None:
        """Give any free seats in a waiting room back to those who were stood aside."""
        for member in [each for each in room.spectators if each.stood_aside]:
            if room.match is None and len(room.members) < room.seats:
                self.move(member, watching=False)

    def relieve(self, room: Room, team: str) -> None:
        """If a team has one member too many, take the seat of one who is gone."""
        if room.team_sizes().get(team, 0) > room.setup.team_size:
            self._stand_aside(next(m for m in room.members if m.team == team and m.is_gone))

    def leave_out_gone(self, room: Room) -> None:
        """Make spectators of those who are gone, so that they lose no match that they never saw."""
        for member in [member for member in room.members if member.is_gone]:
            self._stand_aside(member)

    def return_to_seat(self, player: Player) -> None:
        """Give a new login any place that was kept for its account."""
        if (member := self.seat_of(player.account.id)) is None:
            return
        if member.login == player.login:
            member.room.return_to(member, player)
        else:  # The room knows the account by a name that it has given up.
            self.leave(member)

    def note_reach(self, player: Player) -> None:
        """A player is away, gone, or back."""
        if member := self.seat_of(player.account.id):
            member.room.note_presence(member, player.connection.reach is Reach.HERE)
            member.room.find_owner()

    def show_outfit(self, player: Player, worn: str) -> None:
        """Tell a player's room what that player wears now."""
        if member := self.seat_of(player.account.id):
            member.room.audience.send(Dressed(member.login, worn).encode())

    def logged_out(self, player: Player, reason: CloseReason) -> None:
        """Keep the seat of a player whose connection has closed, or give it up."""
        member = self.seat_of(player.account.id)
        if member is None or reason is CloseReason.SHUTDOWN:
            return
        if reason is CloseReason.REPLACED:
            member.room.vacate(member)
        elif reason in (CloseReason.IDLE, CloseReason.SLOW):
            self.cut_off(player.account.id)
        else:
            self.leave(member)

    def cut_off(self, account_id: int) -> None:
        """Keep only a seat in a match. Losing a connection is not desertion: timers decide that."""
        if (member := self.seat_of(account_id)) is None:
            return
        if member.team and member.room.match is not None:
            member.room.vacate(member)
            member.room.note_presence(member, connected=False)
            member.room.find_owner()
        else:
            self.leave(member)

    def forget(self, account_id: int) -> None:
        """Give up the seat of an account that has been deleted."""
        if member := self.seat_of(account_id):
            self.leave(member)

    def leave(self, member: Member) -> None:
        """Take someone out, and the room away if no person has a seat in it now."""
        self._remove(member)
        self.close_if_deserted(member.room)

    def send_away(self, member: Member) -> None:
        """Like `leave`, for one who has not asked to, and so must be told."""
        self._put_out(member)
        self.close_if_deserted(member.room)

    def close_if_deserted(self, room: Room) -> None:
        """Close a room in which no person has a seat. Spectators stay to see any result."""
        if not room.people:
            self.reseat(room)
        if room.people or (room.match and any(each.stood_aside for each in room.spectators)):
            return
        if not room.closed:
            room.closed = True
            room.changed()
            del self._by_number[room.number]
            for numbers in self._listed[ANY_GAME], self._listed[room.game]:
                del numbers[bisect_left(numbers, room.number)]
            if room.named_by is not None:
                self._by_namer[room.named_by].remove(room)
                if not self._by_namer[room.named_by]:
                    del self._by_namer[room.named_by]
        if room.match is None:
            while room.spectators:
                self._put_out(room.spectators[0])
            room.members, room.owner = [], None  # Or they and the room would keep each other alive.

    def _remove(self, member: Member) -> None:
        if member.account_id is not None:
            del self._seats[member.account_id]
        member.awaited = False  # Or they could go on owning the room.
        member.room.remove(member)

    def _put_out(self, member: Member) -> None:
        if member.player is not None:
            member.player.connection.send(Left(member.login).encode())
        self._remove(member)

    def _stand_aside(self, member: Member) -> None:
        """Make a spectator of one who is gone, who then still finds the room."""
        assert member.account_id is not None
        member.room.invited.add(member.account_id)
        self.move(member, watching=True)

    def move(self, member: Member, watching: bool) -> None:
        """Move a member to or from the spectators. Clients see that as leaving and coming in."""
        room, player = member.room, member.player
        self._put_out(member)
        if player is not None:
            player.connection.send(room.info().encode())
            moved = self.new_member(room, player, watching)
            moved.stood_aside = watching
            self.seat(moved, player)
            self.note_reach(player)
