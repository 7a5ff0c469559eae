"""All of a server's rooms, and where each account sits."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import count

from linbound.lobby.outgoing import Outgoing
from linbound.lobby.players import Player
from linbound.lobby.room import Member, Room
from linbound.wire.lobby_events import RoomSettings

PAGE_SIZE = 20


class Rooms:
    """Numbers are never reused, so a stale one cannot lead into a stranger's room."""

    def __init__(self, outgoing: Outgoing) -> None:
        self._outgoing = outgoing
        self._new_numbers = count(1)
        self._by_number: dict[int, Room] = {}
        self._sorted_numbers: list[int] = []
        self._seats: dict[int, Member] = {}

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._by_number.values()))

    def __len__(self) -> int:
        return len(self._by_number)

    def get(self, number: int) -> Room | None:
        return self._by_number.get(number)

    def seat_of(self, account_id: int) -> Member | None:
        return self._seats.get(account_id)

    def page(self, page: int) -> list[Room]:
        numbers = self._sorted_numbers[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
        return [self._by_number[number] for number in numbers]

    def create(self, name: str, password: str, settings: RoomSettings) -> Room:
        """Make a room, for its creator to join at once."""
        room = Room(next(self._new_numbers), name, password, settings, self._outgoing)
        self._by_number[room.number] = room
        self._sorted_numbers.append(room.number)
        return room

    def join(self, room: Room, player: Player) -> None:
        self._seats[player.account.id] = room.add(player)

    def leave(self, member: Member) -> None:
        """Take a member out, and the room away if it is now empty."""
        room = member.room
        del self._seats[member.account_id]
        room.remove(member)
        if not room.members and room.number in self._by_number:
            del self._by_number[room.number]
            del self._sorted_numbers[bisect_left(self._sorted_numbers, room.number)]
