"""Turns the events of all rooms into changes to those rooms and their games. It does no I/O."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random

from linbound.game import Game, Left
from linbound.matrix.command_handler import CommandHandler, turn_based
from linbound.matrix.commands import parse
from linbound.matrix.events import (
    CREATE,
    ENCRYPTION,
    MEMBER,
    POWER_LEVELS,
    TOMBSTONE,
    RoomEvent,
)
from linbound.matrix.keeper import TableKeeper
from linbound.matrix.messages import GREETING
from linbound.matrix.outcome import BatchOutcome
from linbound.matrix.rooms import MatrixRoom
from linbound.matrix.tables import GameTable

UNREADABLE = "This room is encrypted, so I cannot read it. Invite me to one without encryption."
DIRECT = "Here I show what only you may see of the game, and here you type your moves."
MOVED = "The game carries on here. Type !board to see it."
SHUT_OUT = "I cannot join the upgraded room. Invite me there, and the game will carry on."


class Referee:
    """Keeps every room and its table. `admits` says who may invite the bot."""

    def __init__(
        self,
        bot: str,
        games: Mapping[str, Game],
        admits: Callable[[str], bool],
        random: Random,
        rooms: dict[str, MatrixRoom],
        tables: dict[str, GameTable],
    ) -> None:
        self._bot = bot
        self._admits = admits
        self.rooms = rooms
        self.tables = tables
        self._outcome = BatchOutcome()
        self._keeper = TableKeeper(turn_based(games), random, tables, self._outcome)
        self._commands = CommandHandler(games, admits, rooms, self._keeper, self._outcome)
        self._thinned: set[str] = set()
        # The last run may have stopped before it made them.
        for room_id, table in tables.items():
            if not table.over:
                self._outcome.direct_rooms_wanted |= {(room_id, p) for p in table.private_boards}

    @property
    def next_deadline(self) -> float | None:
        """When `conclude` will next find that a game's time is up."""
        return self._keeper.next_deadline

    def invited(self, room_id: str, inviter: str) -> None:
        """Accept or decline an invitation."""
        self.removed(room_id)
        if self._admits(inviter):
            self._expect(room_id, MatrixRoom(joined=False))
        elif any(room.successor == room_id for room in self.rooms.values()):
            self._expect(room_id, MatrixRoom(joined=False, only_as_successor=True))
        else:
            self._outcome.unwanted[room_id] = f"{inviter} is not allowed to invite this bot."

    def entered(self, room_id: str, state: list[RoomEvent]) -> None:
        """Begin to follow a room."""
        room, expected = MatrixRoom(), self.rooms.get(room_id)
        for event in state:
            if event.state_key != self._bot:
                room.note(event)
            if (event.type, event.sender) == (CREATE, self._bot):
                room.note_own_creation(event)
        self._expect(room_id, room)
        moved = self._succeed(room.predecessor)
        if expected and expected.only_as_successor and self._heir_of(room.predecessor) != room_id:
            self._leave(room_id, "This is not an upgrade of a room that this bot was invited to.")
        elif room.game_room:
            self._enter_direct(room_id, room)
        elif not moved:
            self._outcome.replies.append((room_id, UNREADABLE if room.encrypted else GREETING))

    def removed(self, room_id: str) -> None:
        """Forget a room and its game."""
        self._keeper.forget(room_id)
        if self.rooms.pop(room_id, None):
            self._outcome.changed_rooms.add(room_id)
            for direct in self._direct_rooms(room_id):
                self._leave(direct, "This bot is no longer in the game's room.")

    def shut_out(self, room_id: str) -> None:
        """Give up on a room that cannot be joined."""
        self.removed(room_id)
        for old_id, room in self.rooms.items():
            if room.successor == room_id and self._keeper.running(old_id):
                self._outcome.replies.append((old_id, SHUT_OUT))

    def hear(self, room_id: str, event: RoomEvent) -> None:
        """Act on an event of a room that has been entered."""
        if self._bot in (event.sender, event.state_key):
            return
        if event.state_key is not None:
            self._note(room_id, event)
        elif command := parse(room_id, event):
            self._commands.obey(replace(command, game_room=self.game_room_of(command.game_room)))

    def game_room_of(self, room_id: str) -> str:
        """The room whose game is meant by a room's ID: it may be direct, or have been upgraded."""
        if room := self.rooms.get(room_id):
            room_id = room.game_room or room_id
        passed = set()
        while room_id not in passed:
            passed.add(room_id)
            room_id = self._heir_of(room_id) or room_id
        return room_id

    def private_boards(self, room_id: str) -> dict[str, str]:
        """What each direct room of a game's room is to be shown."""
        boards = self.tables[room_id].private_boards
        return {
            direct: boards[room.player]
            for direct, room in (self._direct_rooms(room_id) if boards else {}).items()
            if room.player in boards and room.holds_only(room.player)
        }

    def conclude(self, now: float) -> BatchOutcome:
        """End a batch of events. Time is called only here, so that no waiting action is late."""
        for room_id in self._thinned:
            room = self.rooms.get(room_id)
            if room and not (room.members or room.invited or self._is_moving(room_id)):
                self._leave(room_id, "Everyone else has left.")
        self._thinned = set()
        self._keeper.call_time(now, self._is_moving)
        self._outcome.direct_rooms_wanted = {
            (room_id, player)
            for room_id, player in self._outcome.direct_rooms_wanted
            if self._keeper.running(room_id)
            and all(room.player != player for room in self._direct_rooms(room_id).values())
        }
        return self._outcome.take()

    def _note(self, room_id: str, event: RoomEvent) -> None:
        if event.type == POWER_LEVELS:
            self._outcome.changed_powers.add(room_id)
        if event.type not in (MEMBER, ENCRYPTION, CREATE, TOMBSTONE):
            return
        room, user = self.rooms[room_id], event.state_key or ""
        was_encrypted = room.encrypted
        room.note(event)
        self._outcome.changed_rooms.add(room_id)
        if room.encrypted and not was_encrypted:
            self._outcome.replies.append((room_id, UNREADABLE))
        if event.type == TOMBSTONE and room.successor:
            via = event.sender.partition(":")[2]
            if room.successor not in self.rooms:
                self._expect(room.successor, MatrixRoom(False, only_as_successor=True, via=via))
            self._succeed(room_id)
        if event.type == MEMBER and user not in room.members:
            self._thinned.add(room_id)
            table = self._keeper.running(room_id)
            if table and user in table.players and not self._is_moving(room_id):
                self._keeper.impose(room_id, Left(user))

    def _enter_direct(self, room_id: str, room: MatrixRoom) -> None:
        room.game_room = self.game_room_of(room.game_room)
        if room.game_room not in self.rooms:
            self._leave(room_id, "This bot is no longer in the game's room.")
        elif not room.encrypted:
            self._outcome.replies.append((room_id, DIRECT))
            if room.game_room in self.tables:
                self._outcome.changed_tables.add(room.game_room)  # It is owed to one more room.

    def _heir_of(self, room_id: str) -> str | None:
        """The room that has replaced this one. Each must name the other, since either may lie."""
        old = self.rooms.get(room_id)
        new = self.rooms.get(old.successor) if old else None
        return old.successor if old and new and new.predecessor == room_id else None

    def _succeed(self, room_id: str) -> bool:
        """Hand a room's game to its heir, if it has one, and say whether a game is under way."""
        heir = self._heir_of(room_id)
        if heir is None or self._keeper.running(heir):
            return False
        new = self.rooms[heir]
        new.game = new.game or self.rooms[room_id].game
        for direct, room in self._direct_rooms(room_id).items():
            room.game_room = heir
            self._outcome.changed_rooms.add(direct)
        self._outcome.changed_rooms.add(heir)
        self._keeper.move(room_id, heir)
        self._thinned.add(room_id)
        if running := bool(self._keeper.running(heir)):
            self._outcome.replies.append((heir, UNREADABLE if new.encrypted else MOVED))
        return running

    def _is_moving(self, room_id: str) -> bool:
        """Whether a game waits for the bot to get into its upgraded room."""
        return bool(self.rooms[room_id].successor and self._keeper.running(room_id))

    def _direct_rooms(self, room_id: str) -> dict[str, MatrixRoom]:
        return {each: room for each, room in self.rooms.items() if room.game_room == room_id}

    def _expect(self, room_id: str, room: MatrixRoom) -> None:
        self.rooms[room_id] = room
        self._outcome.changed_rooms.add(room_id)

    def _leave(self, room_id: str, reason: str) -> None:
        self.removed(room_id)
        self._outcome.unwanted[room_id] = reason
