"""Brings saved rooms back."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from pydantic import ValidationError
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from linbound.net.timers import PendingCall
from linbound.server.backend import Backend
from linbound.server.matches.hosting import HostedMatch
from linbound.server.matches.matches import Matches
from linbound.server.matches.recorder import Recorder
from linbound.server.rooms.room import Member, Room
from linbound.server.rooms.rooms import Rooms
from linbound.server.saving.documents import (
    SavedMatch,
    SavedMember,
    SavedRoom,
    decode_room,
    encode_room,
)
from linbound.server.saving.grace import GracePeriods
from linbound.server.saving.room_store import RoomStore
from linbound.server.sessions.logins import Player
from linbound.store import meanwhile
from linbound.store.journal import RoomUpdate, StoredRoom
from linbound.store.meanwhile import Meanwhile
from linbound.store.results import FinishedMatch
from linbound.wire.codes import CloseReason
from linbound.wire.community_events import Notice
from linbound.wire.event import Event
from linbound.wire.match_events import Results
from linbound.wire.replay import MatchLog

_ROOMS_AT_ONCE = 8
_MOST_ATTEMPTS = 3
_MATCH_LOST = Notice(
    "match", "Your match could not go on after the server restarted. It costs you nothing.", 0
)
_ROOM_LOST = Notice("match", "Your room could not be brought back after the server restarted.", 0)
_MOVED = Notice("match", "This world was out of reach, and another has taken your room over.", 0)
_ALREADY_OVER = Notice("match", "Your match had ended. Its result is in your history.", 0)


class Recovery:
    """Restores a few rooms in each turn of the reactor, and at once one whose player has come."""

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        store: RoomStore,
        rooms: Rooms,
        matches: Matches,
        recorder: Recorder,
        graces: GracePeriods,
        save: Callable[[], None],
        end_login: Callable[[Player, CloseReason], None],
        random: Random,
    ) -> None:
        self._backend = backend
        self._store = store
        self._rooms = rooms
        self._matches = matches
        self._recorder = recorder
        self._graces = graces
        self._save = save
        self._end_login = end_login
        self._random = random
        self._pending: dict[int, tuple[SavedRoom, bytearray]] = {}
        self._room_of: dict[int, int] = {}
        self._next = PendingCall(clock)

    def take_on(self, stored: Mapping[int, StoredRoom]) -> None:
        """Queue saved rooms, once the database has said what has changed since they were saved.

        It answers in order, so the rooms are queued before any later login ends.
        """
        rooms = {}
        for number, (state, log) in stored.items():
            try:
                rooms[number] = decode_room(state), log
            except ValidationError:
                self._log.error("Cannot restore room {number}: unknown format", number=number)
                self._store.note(RoomUpdate(number))
        if not rooms:
            return
        match_ids = [saved.match.id for saved, _ in rooms.values() if saved.match]
        account_ids = [each for saved, _ in rooms.values() for each in saved.accounts]
        account_ids += {saved.named_by for saved, _ in rooms.values() if saved.named_by}
        now = self._backend.wall_time()
        asking = self._backend.transact(meanwhile.read, match_ids, account_ids, now)
        asking.addErrback(lambda _: Meanwhile()).addCallback(self._catch_up, rooms)
        for number, (saved, log) in rooms.items():
            if saved.match and saved.match.result:
                self._record(number, saved, saved.match, log)

    def has_seat(self, account_id: int) -> bool:
        return account_id in self._room_of or self._rooms.seat_of(account_id) is not None

    def prepare_for(self, player: Player) -> None:
        """Call it before a new login is given its seat."""
        if (number := self._room_of.get(player.account.id)) is not None:
            self._restore(number, arriving=player)

    def give_up(self, room: Room) -> None:
        """Another world runs a room now. Its people log in again, and find themselves outside."""
        self._matches.abandon(room)
        self._graces.tell_on_return((each.account_id or 0 for each in room.people), _MOVED)
        for player in [each.player for each in room.everyone if each.player]:
            self._end_login(player, CloseReason.SLOW)
        for member in room.people:
            self._rooms.leave(member)

    def stop(self) -> None:
        """What is still to be restored stays in the store."""
        self._next.cancel()
        self._graces.stop()

    def _record(self, number: int, saved: SavedRoom, match: SavedMatch, log: bytearray) -> None:
        """Store a result that was saved but not recorded. This works even if its game is gone."""
        assert match.result is not None
        finished = FinishedMatch(
            match.id,
            saved.game,
            match.map,
            match.mode,
            self._backend.wall_time(),
            match.result if saved.rated else match.result._replace(rated=False),
            match.accounts,
            private=bool(saved.password),
            pairing=saved.reserved.pairing if saved.reserved else None,
        )
        self._recorder.record(
            finished,
            MatchLog.restore(log, match.log_sizes),
            round(match.elapsed * 1000),
            partial(self._queue_ended, number, saved),
        )

    def _catch_up(self, news: Meanwhile, rooms: Mapping[int, tuple[SavedRoom, bytearray]]) -> None:
        for number, (saved, log) in rooms.items():
            saved.take_out([each for each in saved.members if each.account_id in news.deleted])
            if saved.named_by in news.silenced or saved.named_by in news.deleted:
                saved.name, saved.named_by = "", None
            if saved.match is None:
                self._queue(number, saved, log)
            elif saved.match.result is not None:
                continue  # It is queued once that is recorded.
            elif saved.match.id in news.recorded:  # A power cut has cost its last moves.
                self._queue_ended(number, saved, _ALREADY_OVER, Results(()))
            else:
                self._queue(number, saved, log)

    def _queue_ended(self, number: int, saved: SavedRoom, *news: Event) -> None:
        self._graces.tell_on_return(saved.players, *news)
        members = [replace(each, ready=bool(each.strength)) for each in saved.members]
        self._queue(number, replace(saved, members=members, match=None), bytearray())

    def _queue(self, number: int, saved: SavedRoom, log: bytearray) -> None:
        self._pending[number] = saved, log
        self._room_of |= dict.fromkeys(saved.accounts, number)
        if not (self._next.active() or self._backend.stopping):
            self._next.start(0, self._restore_some)

    def _restore_some(self) -> None:
        for number in list(islice(self._pending, _ROOMS_AT_ONCE)):
            self._restore(number)
        if self._pending:
            self._next.start(0, self._restore_some)

    def _restore(self, number: int, arriving: Player | None = None) -> None:
        saved, log = self._pending.pop(number)
        for account_id in saved.accounts:
            self._room_of.pop(account_id, None)
        # So that a game which takes the whole process down cannot do so at every start.
        counted = encode_room(replace(saved, attempts=saved.attempts + 1))
        self._store.note(RoomUpdate(number, counted, len(log)))
        try:
            if saved.attempts >= _MOST_ATTEMPTS:
                raise RuntimeError("the daemon has died each time that it tried")
            room = self._restore_room(number, saved)
        except Exception as error:
            self._log_loss(f"room {number}", saved.game, error)
            self._graces.tell_on_return(saved.players, _MATCH_LOST if saved.match else _ROOM_LOST)
            self._store.note(RoomUpdate(number))
            return
        if saved.match is not None:
            try:
                hosted = self._restore_match(room, saved.match, log)
            except Exception as error:
                self._log_loss(f"match {saved.match.id}", saved.game, error)
                self._graces.tell_on_return(saved.players, _MATCH_LOST, Results(()))
            else:
                self._matches.take_on(hosted)
        if room.match is None:
            self._rooms.fit_teams(room)
        self._rooms.close_if_deserted(room)
        self._graces.begin(room, but=arriving)
        self._save()  # That clears the count, before another room can take the process down.

    def _restore_room(self, number: int, saved: SavedRoom) -> Room:
        setup = self._rooms.game(saved.game).new_setup()
        setup.restore(saved.setup)
        room = self._rooms.make(number, saved.name, saved.password, saved.game, setup)
        room.invited, room.kicked, room.rated = saved.invited, saved.kicked, saved.rated
        room.reserved = saved.reserved
        # Someone may have come back, and sat down elsewhere, before this room did.
        saved.take_out([each for each in saved.members if self._is_seated(each)])
        self._rooms.open(room, [self._member(each, room) for each in saved.members], saved.owner)
        if not saved.name:
            room.withdraw_name()
        elif saved.named_by is not None:
            self._rooms.credit_name(room, saved.named_by)
        return room

    def _is_seated(self, saved: SavedMember) -> bool:
        return saved.account_id is not None and self._rooms.seat_of(saved.account_id) is not None

    def _member(self, saved: SavedMember, room: Room) -> Member:
        is_person = saved.account_id is not None
        member = Member(
            saved.login,
            saved.team,
            saved.ready,
            saved.strength,
            room=room,
            account_id=saved.account_id,
            connected=not (is_person and saved.team),
            awaited=is_person,
            stood_aside=saved.stood_aside,
            is_program=saved.is_program,
        )
        if member.team:
            member.kit = room.setup.restore_kit(member, saved.kit, self._random)
        return member

    def _restore_match(self, room: Room, saved: SavedMatch, log: bytearray) -> HostedMatch:
        entrants = [*room.members, *(self._member(each, room) for each in saved.departed)]
        match = room.setup.restore_match(saved.state, entrants, saved.elapsed, self._random)
        hosted = HostedMatch(self._matches.context, room, saved.id, match, paused_at=saved.elapsed)
        hosted.entrants = {member.login: member for member in entrants}
        hosted.accounts = {**saved.accounts}
        hosted.log = MatchLog.restore(log, saved.log_sizes)
        return hosted

    def _log_loss(self, what: str, game: str, error: Exception) -> None:
        self._log.error(
            "Cannot restore {what} of {game}: {cause}", what=what, game=game, cause=repr(error)
        )
