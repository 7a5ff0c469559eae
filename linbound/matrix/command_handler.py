"""Carries out what players ask for. It does no I/O."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from linbound.game import Event, Game, Joined, Left, Refused, Started
from linbound.game.rules import defines
from linbound.game.table import GameFault, default_options
from linbound.matrix import boards
from linbound.matrix.commands import OWN_VERBS, ChatCommand, game_verb, help_text
from linbound.matrix.keeper import TableKeeper
from linbound.matrix.outcome import BatchOutcome
from linbound.matrix.rooms import MatrixRoom
from linbound.matrix.tables import GameTable

_NO_GAME = "There is no game yet. Type !start"
_NOT_PLAYING = "You are not playing."


class CommandHandler:
    """`admits` says who may have a room made."""

    def __init__(
        self,
        installed: Mapping[str, Game],
        admits: Callable[[str], bool],
        rooms: Mapping[str, MatrixRoom],
        keeper: TableKeeper,
        outcome: BatchOutcome,
    ) -> None:
        self._installed = installed
        self._games = turn_based(installed)
        self._admits = admits
        self._rooms = rooms
        self._keeper = keeper
        self._outcome = outcome

    def obey(self, command: ChatCommand) -> None:
        """Carry a command out, or tell one who typed it why not."""
        verb = game_verb(command.verb)
        if command.verb not in OWN_VERBS and all(verb not in g.verbs for g in self._games.values()):
            return  # It may be meant for another bot.
        try:
            self._obey(command)
        except Refused as refusal:
            self._answer(command, str(refusal))
        except GameFault:
            self._answer(command, "The game went wrong there, so that did not count.")

    def _answer(self, command: ChatCommand, text: str) -> None:
        if command.typed:
            name = self._rooms[command.origin].name_of(command.sender)
            self._outcome.replies.append((command.origin, f"{name}: {text}"))

    def _obey(self, command: ChatCommand) -> None:
        origin, room_id, verb = command.origin, command.game_room, command.verb
        if not self._games:
            raise Refused("No game is installed on this server.")
        room = self._rooms.get(room_id)
        if room is None or (room_id != origin and command.sender not in room.members):
            raise Refused("That is not a room that we are both in.")
        table = self._keeper.running(room_id)
        if verb == "help":
            text = help_text(self._games[self._usual_game(room_id)], self._games, room_id)
            self._outcome.replies.append((origin, text))
        elif verb == "new":
            if not self._admits(command.sender):
                raise Refused("You are not allowed to have me make a room.")
            self._outcome.rooms_wanted.append((origin, command.sender, self._chosen_game(command)))
        elif verb == "board":
            self._show(command)
        elif verb == "quit":
            if table is None or command.sender not in table.players:
                raise Refused(_NOT_PLAYING)
            self._apply(table, Left(command.sender), command)
        elif verb in OWN_VERBS:
            self._start(table, command)
        else:
            self._act(table, command)

    def _start(self, table: GameTable | None, command: ChatCommand) -> None:
        name = self._chosen_game(command)
        game = self._games[name]
        if table and command.verb == "start" and command.game_room in self._keeper.stalled:
            closed = table.started and game.seats and command.sender not in table.players
            table = None if closed or table.game != name else table
        if table and table.game != name:
            raise Refused(f"{self._installed[table.game].title} is being played here.")
        if table is None or not table.started:
            self._gather(table or _new_table(name, game), command)
        elif command.sender not in table.players:
            self._seat(table, command)
        elif command.typed:
            self._show(command)

    def _gather(self, table: GameTable, command: ChatCommand) -> None:
        """Take a seat, and begin once all are taken or when one who is seated says so."""
        game, was_seated = self._games[table.game], command.sender in table.players
        if game.seats is None:
            self._seat(table, command)
            return
        if chosen := command.options(game.options):
            if table.players and table.players[0] != command.sender:
                raise Refused(f"{table.names[table.players[0]]} chooses the options.")
            table = replace(table, options=table.options | chosen)
            if was_seated:
                table = self._keeper.choose_options(command.game_room, table, table.options)
        if len(table.players) < game.seats[-1]:
            table = self._seat(table, command)
        asked, count = was_seated and command.verb == "start", len(table.players)
        if count == game.seats[-1] or (asked and count in game.seats):
            self._apply(table, Started(table.options), command)
        elif asked and not chosen:
            raise Refused(f"{game.title} is for {boards.seat_count(game)}. Others can type !join")
        elif was_seated and not chosen:
            self._show(command)

    def _act(self, table: GameTable | None, command: ChatCommand) -> None:
        name = self._usual_game(command.game_room)
        game = self._games[name]
        if game_verb(command.verb) not in game.verbs:
            raise Refused(f"{game.title} has no such command. Type !help")
        if defines(game, "private") and not self._is_unseen(command):
            self._offer_direct_room(table, command)
            raise Refused("Others can read that, so it did not count. Play in our direct room.")
        action = command.action(game)
        if table is None and command.game_room in self._keeper.tables:
            # A key pressed once too often must not wipe the result away.
            raise Refused("The game is over. Type !start for another.")
        if game.seats is not None and not (table and table.started):
            raise Refused("The game has not begun." if table else _NO_GAME)
        table = self._seat(table or _new_table(name, game), command)
        if not table.over:
            self._apply(table, action, command)

    def _is_unseen(self, command: ChatCommand) -> bool:
        origin = self._rooms[command.origin]
        return command.origin != command.game_room and origin.holds_only(command.sender)

    def _seat(self, table: GameTable, command: ChatCommand) -> GameTable:
        if command.sender in table.players:
            return table
        if table.started and self._games[table.game].seats is not None:
            raise Refused("This game has begun without you. Type !start when it is over.")
        name = self._rooms[command.game_room].name_of(command.sender)
        table = self._apply(table, Joined(command.sender, name), command)
        self._offer_direct_room(table, command)
        return table

    def _offer_direct_room(self, table: GameTable | None, command: ChatCommand) -> None:
        playing = table is not None and command.sender in table.players
        if table and playing and defines(self._games[table.game], "private"):
            self._outcome.direct_rooms_wanted.add((command.game_room, command.sender))

    def _show(self, command: ChatCommand) -> None:
        if command.game_room not in self._keeper.tables:
            raise Refused(_NO_GAME)
        is_direct = self._rooms[command.origin].game_room == command.game_room
        self._outcome.boards_wanted.add(command.origin if is_direct else command.game_room)
        self._offer_direct_room(self._keeper.running(command.game_room), command)

    def _apply(self, table: GameTable, event: Event, command: ChatCommand) -> GameTable:
        if command.typed and not table.typed:
            table = replace(table, typed=True)
        return self._keeper.advance(command.game_room, table, event)

    def _usual_game(self, room_id: str) -> str:
        name = (self._keeper.tables.get(room_id) or self._rooms[room_id]).game
        return name if name in self._games else next(iter(self._games))

    def _chosen_game(self, command: ChatCommand) -> str:
        name = command.game_name
        if name is None:
            return self._usual_game(command.game_room)
        if not isinstance(name, str) or name not in self._installed:
            raise Refused(f"The games are: {', '.join(sorted(self._games))}")
        if name not in self._games:
            title = self._installed[name].title
            raise Refused(f"{title} is played in real time, which Matrix is too slow for.")
        return name


def turn_based(games: Mapping[str, Game]) -> dict[str, Game]:
    """The games that can be played on Matrix."""
    return {name: game for name, game in games.items() if game.tick_seconds is None}


def _new_table(name: str, game: Game) -> GameTable:
    return GameTable(name, started=game.seats is None, options=default_options(game))
