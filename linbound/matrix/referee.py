"""Turns the events of all rooms into changes to their games. It does no I/O."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from linbound.game import Action, Event, Game, Joined, Left, Refused, TimeUp
from linbound.matrix.commands import OWN_VERBS, Command, help_text, parse
from linbound.matrix.events import CREATE, ENCRYPTION, MEMBER, POWER_LEVELS, RoomEvent
from linbound.matrix.rooms import MatrixRoom
from linbound.matrix.tables import Faulty, GameTable

GREETING = "I keep games. Type !start to play, or !help."
UNREADABLE = "This room is encrypted, so I cannot read it. Invite me to one without encryption."


@dataclass(slots=True)
class BatchOutcome:
    """What is to be stored, and then done. Each entry starts with a room ID, or is one."""

    changed_rooms: set[str] = field(default_factory=set)
    changed_tables: set[str] = field(default_factory=set)
    changed_powers: set[str] = field(default_factory=set)
    replies: list[tuple[str, str]] = field(default_factory=list)
    boards_wanted: set[str] = field(default_factory=set)
    rooms_wanted: list[tuple[str, str, str]] = field(default_factory=list)
    """Where it was asked for, by whom, and for which game."""
    unwanted: dict[str, str] = field(default_factory=dict)
    """The rooms to leave or not to enter, and why."""
    faults: list[tuple[str, Faulty]] = field(default_factory=list)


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
        self._games = games
        self._admits = admits
        self._random = random
        self.rooms = rooms
        self.tables = tables
        self._outcome = BatchOutcome()
        self._deadlines: dict[str, float] = {}
        # The rooms whose time starts afresh at the next `conclude`.
        self._rewound = set(tables)
        self._thinned: set[str] = set()

    @property
    def next_deadline(self) -> float | None:
        """When `conclude` will next find that a game's time is up."""
        return min(self._deadlines.values(), default=None)

    def invited(self, room_id: str, inviter: str) -> None:
        """Accept or decline an invitation."""
        self.removed(room_id)
        if self._admits(inviter):
            self.rooms[room_id] = MatrixRoom(joined=False)
            self._outcome.changed_rooms.add(room_id)
        else:
            self._outcome.unwanted[room_id] = f"{inviter} is not allowed to invite this bot."

    def entered(self, room_id: str, state: list[RoomEvent]) -> None:
        """Begin to follow a room."""
        room = self.rooms[room_id] = MatrixRoom()
        for event in state:
            if event.state_key != self._bot:
                room.note(event)
        self._outcome.changed_rooms.add(room_id)
        self._outcome.replies.append((room_id, UNREADABLE if room.encrypted else GREETING))

    def removed(self, room_id: str) -> None:
        """Forget a room and its game."""
        if self.rooms.pop(room_id, None):
            self._outcome.changed_rooms.add(room_id)
        if self.tables.pop(room_id, None):
            self._outcome.changed_tables.add(room_id)
            self._rewound.add(room_id)

    def hear(self, room_id: str, event: RoomEvent) -> None:
        """Act on an event of a room that has been entered."""
        if self._bot in (event.sender, event.state_key):
            return
        if event.state_key is not None:
            self._note(room_id, event)
        elif command := parse(room_id, event):
            try:
                self._obey(room_id, command)
            except (Refused, Faulty) as error:
                reason = str(error)
                if isinstance(error, Faulty):
                    self._outcome.faults.append((command.game_room, error))
                    reason = "The game went wrong there, so that did not count."
                if command.typed:
                    name = self.rooms[room_id].name_of(command.sender)
                    self._outcome.replies.append((room_id, f"{name}: {reason}"))

    def conclude(self, now: float) -> BatchOutcome:
        """End a batch of events. Time is called only here, so that no waiting action is late."""
        for room_id in self._thinned & self.rooms.keys():
            if not (self.rooms[room_id].members or self.rooms[room_id].invited):
                self.removed(room_id)
                self._outcome.unwanted[room_id] = "Everyone else has left."
        for room_id in [room_id for room_id, due in self._deadlines.items() if due <= now]:
            del self._deadlines[room_id]
            if room_id not in self._rewound:
                self._impose(room_id, TimeUp())
        for room_id in self._rewound:
            self._deadlines.pop(room_id, None)
        for room_id in self._rewound | self._outcome.changed_tables:
            if (table := self.tables.get(room_id)) and table.time_limit is not None:
                self._deadlines.setdefault(room_id, now + table.time_limit)
            else:
                self._deadlines.pop(room_id, None)
        outcome, self._outcome = self._outcome, BatchOutcome()
        self._rewound, self._thinned = set(), set()
        return outcome

    def _note(self, room_id: str, event: RoomEvent) -> None:
        if event.type == POWER_LEVELS:
            self._outcome.changed_powers.add(room_id)
        if event.type not in (MEMBER, ENCRYPTION, CREATE):
            return
        room, user = self.rooms[room_id], event.state_key or ""
        was_encrypted = room.encrypted
        room.note(event)
        self._outcome.changed_rooms.add(room_id)
        if room.encrypted and not was_encrypted:
            self._outcome.replies.append((room_id, UNREADABLE))
        if event.type == MEMBER and user not in room.members:
            self._thinned.add(room_id)
            if (table := self._running(room_id)) and user in table.players:
                self._impose(room_id, Left(user))

    def _obey(self, origin: str, command: Command) -> None:
        room_id, verb = command.game_room, command.verb
        if verb not in OWN_VERBS and not any(verb in game.verbs for game in self._games.values()):
            return  # It may be meant for another bot.
        if not self._games:
            raise Refused("No game is installed on this server.")
        room = self.rooms.get(room_id)
        if room is None or (room_id != origin and command.sender not in room.members):
            raise Refused("That is not a room that we are both in.")
        table = self._running(room_id)
        if verb == "help":
            text = help_text(self._games[self._usual_game(room_id)], self._games, room_id)
            self._outcome.replies.append((origin, text))
        elif verb == "new":
            if not self._admits(command.sender):
                raise Refused("You are not allowed to have me make a room.")
            self._outcome.rooms_wanted.append((origin, command.sender, self._chosen_game(command)))
        elif verb == "board":
            self._show(room_id)
        elif verb == "quit":
            if table is None or command.sender not in table.players:
                raise Refused("You are not playing.")
            self._apply(table, Left(command.sender), command)
        elif verb in OWN_VERBS:
            self._start(table, command)
        else:
            self._act(table, command)

    def _start(self, table: GameTable | None, command: Command) -> None:
        name = self._chosen_game(command)
        if table and table.game != name:
            raise Refused(f"{self._games[table.game].title} is being played here.")
        if table and command.sender in table.players and command.typed:
            self._show(command.game_room)
        self._seat(table or GameTable.begin(name, self._games[name], self._random), command)

    def _act(self, table: GameTable | None, command: Command) -> None:
        name = self._usual_game(command.game_room)
        game = self._games[name]
        if command.verb not in game.verbs:
            raise Refused(f"{game.title} has no such command. Type !help")
        action = Action(command.sender, command.verb, command.arguments(game.verbs[command.verb]))
        if table is None and command.game_room in self.tables:
            # A key pressed once too often must not wipe the result away.
            raise Refused("The game is over. Type !start for another.")
        table = self._seat(table or GameTable.begin(name, game, self._random), command)
        if not table.over:
            self._apply(table, action, command)

    def _seat(self, table: GameTable, command: Command) -> GameTable:
        if command.sender in table.players:
            return table
        name = self.rooms[command.game_room].name_of(command.sender)
        return self._apply(table, Joined(command.sender, name), command)

    def _show(self, room_id: str) -> None:
        if room_id not in self.tables:
            raise Refused("There is no game yet. Type !start")
        self._outcome.boards_wanted.add(room_id)

    def _apply(self, table: GameTable, event: Event, command: Command) -> GameTable:
        if command.typed and not table.typed:
            table = replace(table, typed=True)
        return self._advance(command.game_room, table, event)

    def _impose(self, room_id: str, event: Event) -> None:
        """Apply an event that nobody is waiting to hear about."""
        if table := self._running(room_id):
            try:
                with suppress(Refused):
                    self._advance(room_id, table, event)
            except Faulty as fault:
                self._outcome.faults.append((room_id, fault))

    def _advance(self, room_id: str, table: GameTable, event: Event) -> GameTable:
        after = table.after(event, self._games[table.game], self._random)
        if after is not table:
            self.tables[room_id] = after
            self._outcome.changed_tables.add(room_id)
            # A newcomer buys nobody time, but a new game does not inherit the old one's.
            if not (isinstance(event, Joined) and table.players):
                self._rewound.add(room_id)
        return after

    def _running(self, room_id: str) -> GameTable | None:
        table = self.tables.get(room_id)
        return table if table and not table.over and table.game in self._games else None

    def _usual_game(self, room_id: str) -> str:
        name = (self.tables.get(room_id) or self.rooms[room_id]).game
        return name if name in self._games else next(iter(self._games))

    def _chosen_game(self, command: Command) -> str:
        name = command.game_name
        if name is None:
            return self._usual_game(command.game_room)
        if not isinstance(name, str) or name not in self._games:
            raise Refused(f"The games are: {', '.join(sorted(self._games))}")
        return name
