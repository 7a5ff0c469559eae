"""The bot's loop: read a batch, judge it, store the outcome, and only then act on it."""

import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from random import Random
from secrets import token_hex
from typing import Any

from pydantic import TypeAdapter
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.config.errors import printable
from linbound.config.matrix import MatrixSettings
from linbound.game import Game
from linbound.matrix.commands import parse
from linbound.matrix.feed import Batch, Feed
from linbound.matrix.homeserver import POLL_SECONDS, Homeserver
from linbound.matrix.messages import GREETING
from linbound.matrix.outcome import BatchOutcome
from linbound.matrix.publisher import Publisher
from linbound.matrix.referee import Referee
from linbound.matrix.room_manager import RoomManager
from linbound.matrix.rooms import MatrixRoom
from linbound.matrix.tables import GameTable
from linbound.net.limits import TokenBucket
from linbound.store import matrix as store

Transact = Callable[..., Deferred[Any]]
"""Calls a function of the store in one transaction, after those asked for earlier."""

_ROOM = TypeAdapter(MatrixRoom)
_TABLE = TypeAdapter(GameTable)
_PURGE_SECONDS = 3600
_LOG_LINES_PER_MINUTE = 10


class Bot:
    """Call `step` repeatedly. If that raises, make a new Bot: this one may be ahead of the store.

    `write_mark` and `forgotten_until` come from the store. They keep the bot from obeying a
    command twice after a backup is restored.
    """

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        clock: IReactorTime,
        homeserver: Homeserver,
        transact: Transact,
        settings: MatrixSettings,
        games: Mapping[str, Game],
        user: str,
        saved: store.Saved,
        write_mark: Callable[[float], Awaitable[None]],
        forgotten_until: float | None,
    ) -> None:
        self._clock = clock
        self._transact = transact
        self._games = games
        self._user = user
        self._position = saved.position
        self._write_mark = write_mark
        self._forgotten_until = forgotten_until
        self._caught_up = False
        self._purges = TokenBucket(1 / _PURGE_SECONDS, 1)
        self._log_lines = TokenBucket(_LOG_LINES_PER_MINUTE / 60, _LOG_LINES_PER_MINUTE)
        rooms = {room_id: _ROOM.validate_json(each) for room_id, each in saved.rooms.items()}
        tables = {room_id: _TABLE.validate_json(each) for room_id, each in saved.games.items()}
        self._referee = Referee(
            user, games, lambda other: settings.admits(other, user), Random(), rooms, tables
        )
        self._feed = Feed(homeserver, user, self._follows)
        self._publisher = Publisher(clock, homeserver)
        self._room_manager = RoomManager(clock, homeserver, self._publisher.reply, self._shut_out)
        # What the last run left undone is done with the first batch, which may outdate it.
        self._unjoined = {room_id for room_id, room in rooms.items() if not room.joined}
        self._unpublished = {
            room_id for room_id, table in tables.items() if table.stamp != saved.published[room_id]
        }

    async def step(self) -> None:
        """Wait for news or a deadline, and deal with it."""
        asked_at = time.time()
        batch = await self._feed.read(self._position, self._sync_timeout())
        commands = [event.event_id for room_id, event in batch.events if parse(room_id, event)]
        repeats: set[str] = set()
        # Any other repeat would fail the store's primary key, and the next bot would look here.
        if commands and (batch.reaches_back or not self._caught_up):
            repeats = await self._transact(store.handled_among, self._user, commands)
        if self._forgotten_until is None:
            outcome = self._judge(batch, repeats)
        else:
            outcome = self._judge_restored(batch, repeats, asked_at, self._forgotten_until)
        rooms, tables = self._referee.rooms, self._referee.tables
        progress = store.SyncProgress(
            self._position,
            batch.position,
            set(commands) - repeats,
            {each: _record(_ROOM, rooms.get(each)) for each in outcome.changed_rooms},
            {each: _record(_TABLE, tables.get(each)) for each in outcome.changed_tables},
        )
        published, now = self._publisher.take_published(), time.time()
        await self._transact(store.advance, self._user, progress, published, now)
        self._position, self._caught_up = batch.position, True
        self._tend_rooms(outcome)
        self._speak(outcome)
        self._log_faults(outcome)
        if progress.handled or self._forgotten_until is not None:
            self._forgotten_until = None
            await self._write_mark(now if progress.handled else 0)
        if self._purges.take(self._clock.seconds()):
            await self._transact(store.purge_expired, time.time())

    async def stop(self) -> None:
        """Abandon what is unsent, and wait for what is being stored."""
        self._room_manager.stop()
        self._publisher.stop()
        await self._transact(store.mark_published, self._user, self._publisher.take_published())

    def _sync_timeout(self) -> float:
        if not self._caught_up:
            return 0
        deadline = self._referee.next_deadline
        if deadline is None:
            return POLL_SECONDS
        return min(max(deadline - self._clock.seconds(), 0), POLL_SECONDS)

    def _follows(self, room_id: str) -> bool:
        room = self._referee.rooms.get(room_id)
        return room is not None and room.joined

    def _shut_out(self, room_id: str) -> None:
        if not self._follows(room_id):
            self._referee.shut_out(room_id)

    def _judge(self, batch: Batch, repeats: set[str]) -> BatchOutcome:
        referee, heard = self._referee, set(repeats)
        for room_id in batch.left:
            referee.removed(room_id)
        for room_id, state in batch.entered.items():
            referee.entered(room_id, state)
        for room_id, event in batch.events:
            if event.event_id not in heard and self._follows(room_id):
                heard.add(event.event_id)
                referee.hear(room_id, event)
        # These come last, since the events may tell of an upgrade that an invitation is for.
        for room_id, inviter in batch.inviters.items():
            referee.invited(room_id, inviter)
        return referee.conclude(self._clock.seconds())

    def _judge_restored(
        self, batch: Batch, repeats: set[str], now: float, until: float
    ) -> BatchOutcome:
        """Pass over what may have been obeyed, and show those rooms their games as they now are."""
        skipped = {
            event.event_id: command
            for room_id, event in batch.events
            if event.sent_before(until, now) and (command := parse(room_id, event))
        }
        outcome, tables = self._judge(batch, repeats.union(skipped)), self._referee.tables
        outcome.replies = [each for each in outcome.replies if each[1] != GREETING]
        meant = {self._referee.game_room_of(command.game_room) for command in skipped.values()}
        for room_id in meant & tables.keys():
            # The homeserver would take the old stamp for a repeat.
            tables[room_id] = replace(tables[room_id], stamp=token_hex(12))
            outcome.changed_tables.add(room_id)
        return outcome

    def _tend_rooms(self, outcome: BatchOutcome) -> None:
        for room_id in outcome.changed_rooms | self._unjoined:
            if room_id in self._referee.rooms and not self._follows(room_id):
                self._room_manager.join(room_id, self._referee.rooms[room_id].via)
        self._unjoined.clear()
        for room_id, reason in outcome.unwanted.items():
            self._room_manager.leave(room_id, reason)
            if self._log_lines.take(self._clock.seconds()):
                self._log.info("matrix leaves {why}", why=printable(f"{room_id}: {reason}"))
        for origin, user, game in outcome.rooms_wanted:
            self._room_manager.make_room(origin, user, game, self._games[game].title)
        for room_id, player in outcome.direct_rooms_wanted:
            title = self._games[self._referee.tables[room_id].game].title
            self._room_manager.make_direct_room(room_id, player, title)

    def _speak(self, outcome: BatchOutcome) -> None:
        tables, private = self._referee.tables, self._referee.private_boards
        for room_id, text in outcome.replies:
            self._publisher.reply(room_id, text)
        for room_id in outcome.changed_powers & tables.keys():
            self._publisher.powers_changed(room_id, tables[room_id], private(room_id))
        changed, self._unpublished = outcome.changed_tables | self._unpublished, set()
        for room_id in changed:
            if room_id in tables:
                self._publisher.publish(room_id, tables[room_id], private(room_id))
            else:
                self._publisher.forget(room_id)
        for room_id in outcome.boards_wanted:
            self._show_again(room_id, changed)

    def _show_again(self, asker: str, just_shown: set[str]) -> None:
        room_id = self._referee.game_room_of(asker)
        if (table := self._referee.tables.get(room_id)) is None:
            return
        if asker != room_id:
            text = self._referee.private_boards(room_id).get(asker, table.board)
            self._publisher.show_private(room_id, table, asker, text, token_hex(12))
        elif not (room_id in just_shown and table.typed):
            self._publisher.show_board(room_id, table, token_hex(12))

    def _log_faults(self, outcome: BatchOutcome) -> None:
        for room_id, game, fault in outcome.faults:
            if self._log_lines.take(self._clock.seconds()):
                self._log.failure(
                    "The game {game} failed in {room}: {why}",
                    Failure(fault.__cause__ or fault),
                    game=game,
                    room=printable(room_id),
                    why=printable(fault),
                )


def _record(adapter: TypeAdapter[Any], value: object) -> str | None:
    return None if value is None else adapter.dump_json(value).decode()
