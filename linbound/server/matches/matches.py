"""Starts matches, and counts each until its result is on disk, even if its room has gone."""

from collections.abc import Callable, Mapping
from functools import partial
from random import Random

from twisted.internet.interfaces import IReactorTime

from linbound.game import Entrant, Result
from linbound.server.backend import Backend
from linbound.server.matches.computers import computer_scheduler
from linbound.server.matches.hosting import HostedMatch, MatchContext
from linbound.server.matches.monitor import GameMonitor
from linbound.server.matches.recorder import Recorder
from linbound.server.quota import Quota
from linbound.server.rooms.room import Member, Room
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import Player
from linbound.server.signal import Signal
from linbound.store.accounts import Account
from linbound.store.results import FinishedMatch
from linbound.wire.codes import Refusal, Status
from linbound.wire.match_events import Results

REFRESHES_PER_MINUTE = 12
DRAINING = "The server will shut down when the matches under way have ended; no more can start."


class Matches:
    """The matches under way, by room. `effects_of` gives the effects of what an account wears."""

    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        rooms: Rooms,
        recorder: Recorder,
        effects_of: Callable[[Account], Mapping[str, int]],
        starts_per_minute: int,
        random: Random,
    ) -> None:
        self.after_saving: Callable[[Room, Callable[[], None]], None] = lambda room, go_on: go_on()
        """Lets a result wait until the move that brought it is saved."""
        self.draining = False
        self.on_ended = Signal[[]]()
        self.on_results = Signal[[Room, Results]]()
        self.starts = Quota(clock, starts_per_minute, 60, "You are starting matches too fast.")
        self.refreshes = Quota(clock, REFRESHES_PER_MINUTE, 60, "You are asking too often.")
        self.monitor = GameMonitor(backend.wall_time)
        self._backend = backend
        self._rooms = rooms
        self._recorder = recorder
        self._effects_of = effects_of
        self._random = random
        self.context = MatchContext(clock, computer_scheduler(clock), self.monitor, self._ended)
        self._by_room: dict[Room, HostedMatch] = {}

    def __len__(self) -> int:
        return len(self._by_room)

    def in_room(self, room: Room) -> HostedMatch | None:
        return self._by_room.get(room)

    def spend_start(self, player: Player) -> None:
        """Count a start against the player's quota, or refuse. Every match takes up disk."""
        self._backend.require_running()
        if self.draining:
            raise Refusal(Status.BUSY, DRAINING)
        self.starts.spend(player.account.id)

    def start(self, room: Room, cause: Connection | None = None) -> None:
        room.refresh()
        match_id = self._random.randbytes(12).hex()
        match = room.setup.start(match_id, list(map(self._entrant, room.members)), self._random)
        hosted = HostedMatch(self.context, room, match_id, match)
        self._by_room[room] = hosted
        room.set_match(hosted)
        hosted.start(cause)

    def take_on(self, hosted: HostedMatch) -> None:
        """Run a restored match. Some may have left it after it was halted."""
        self._by_room[hosted.room] = hosted
        hosted.room.set_match(hosted)
        for member in hosted.departed_members:
            hosted.departed(member)

    def abandon(self, room: Room) -> None:
        """Stop running a room's match, without a word to anyone."""
        if hosted := self._by_room.pop(room, None):
            hosted.halt()
            room.set_match(None)
            self.on_ended()

    def stop(self) -> None:
        """Halt every match, to be saved with its clock as it stands."""
        for hosted in self._by_room.values():
            hosted.halt()
            hosted.room.changed()
        self._recorder.last_call()

    def _entrant(self, member: Member) -> Entrant:
        effects = self._effects_of(member.player.account) if member.player else {}
        return Entrant(member.login, member.team, True, member.strength, member.kit, effects)

    def _ended(self, hosted: HostedMatch, result: Result | None) -> None:
        room, now = hosted.room, self._backend.wall_time()
        if result is None:
            self._reopen(room, Results(()))
            return
        if not room.rated:
            result = result._replace(rated=False)
        place, private = (room.setup.map, room.setup.mode), bool(room.password)
        pairing = room.reserved.pairing if room.reserved else None
        match = FinishedMatch(
            hosted.id, room.game, *place, now, result, hosted.accounts, private, pairing
        )
        announce = partial(self._reopen, room)
        room.changed()
        self.after_saving(
            room, partial(self._recorder.record, match, hosted.log, hosted.elapsed_ms, announce)
        )

    def _reopen(self, room: Room, results: Results) -> None:
        if self._by_room.pop(room, None) is None:
            return
        self.on_ended()
        room.audience.send(results.encode())
        self.on_results(room, results)
        room.set_match(None)
        for member in room.people:
            if member.player is None and not member.awaited:
                self._rooms.leave(member)
            else:
                room.clear_readiness(member)
        room.refresh()
        self._rooms.reseat(room)
        self._rooms.close_if_deserted(room)
