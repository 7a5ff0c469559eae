"""Brings this world's rooms into line with the pairings that have been called.

Nothing here must outlive the process. A call is reviewed whenever something about it changes, and
every second, and each review works out the next step from the pairing and its room alone.
"""

from collections.abc import Callable
from itertools import islice

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from linbound.net.timers import PendingCall
from linbound.server.accounts.worlds import Worlds
from linbound.server.matches.matches import Matches
from linbound.server.rooms.room import Member, Room
from linbound.server.sessions.logins import Player
from linbound.server.tournaments.calls import Call, notice
from linbound.server.tournaments.seating import Seating
from linbound.server.tournaments.tournaments import Tournaments
from linbound.store.results import PairingKey
from linbound.store.tournaments.progress import Held, NoShow, Report, Unfinished
from linbound.store.tournaments.records import Tournament
from linbound.wire.codes import Refusal, Status
from linbound.wire.tournament_events import NOBODY, DecidedBy, PairingState

_REVIEW_SECONDS = 1
_CALLS_AT_ONCE = 8
_TURN_SECONDS = 0.002
_READY = 2
_CALLED_OFF = "The tournament no longer needs this match, so it is called off at no cost."


class Director:
    """A call is taken by the first world on which a player of it is free, which makes its room."""

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        wall_time: Callable[[], float],
        world: str,
        worlds: Worlds,
        tournaments: Tournaments,
        seating: Seating,
        matches: Matches,
    ) -> None:
        self._clock = clock
        self._wall_time = wall_time
        self._world = world
        self._worlds = worlds
        self._tournaments = tournaments
        self._seating = seating
        self._matches = matches
        self._calls: dict[PairingKey, Call] = {}
        self._call_of: dict[int, Call] = {}
        self._rooms: dict[PairingKey, Room] = {}
        self._doubles: list[Room] = []
        self._due: dict[PairingKey, None] = {}
        self._next = PendingCall(clock)
        self._sweep = PendingCall(clock)
        self._stopped = False

    def note_tournament(self, tournament: Tournament) -> None:
        number = tournament.header.id
        live = {
            PairingKey(number, each.number, each.attempt): each
            for each in tournament.pairings
            if each.is_live
        }
        for key in [each for each in self._calls if each.tournament == number and each not in live]:
            self._end(self._calls.pop(key), tournament)
        for key, pairing in live.items():
            if (call := self._calls.get(key)) is None:
                call = self._calls[key] = Call(key, tournament, pairing)
                self._call_of |= dict.fromkeys(call.seeds, call)
                self._review_soon(key)
            elif call.pairing != pairing:
                self._review_soon(key)
            call.tournament, call.pairing = tournament, pairing

    def note_reported(self, reports: list[Report]) -> None:
        for report in reports:
            if call := self._calls.get(report.key):
                call.is_reporting = False
                if call.was_passed_over:
                    call.was_passed_over = False
                    self._review_soon(call.key)

    def note_room(self, room: Room) -> None:
        """A room has changed, or has been restored."""
        if room.reserved is None:
            return
        key, known = room.reserved.pairing, self._rooms.get(room.reserved.pairing)
        if known is not room and not room.closed:
            self._rooms[key] = room
            if known is not None:  # It was made while this one was being restored.
                self._doubles.append(known)
        if room.match is None or known is not room:
            self._review_soon(key)

    def note_login(self, player: Player) -> None:
        if call := self._call_of.get(player.account.id):
            call.told.discard(player.account.id)
            call.invited.pop(player.account.id, None)
            call.seated_at.pop(player.account.id, None)
            self._review_soon(call.key)

    def note_move(self, player: Player) -> None:
        if call := self._call_of.get(player.account.id):
            self._review_soon(call.key)

    def hurry(self, player: Player) -> None:
        """Seat a player who asks for it, or refuse."""
        call = self._call_of.get(player.account.id)
        if call is None or call.pairing.state != PairingState.CALLED:
            raise Refusal(Status.NOT_FOUND, "You have not been called to a match.")
        self._seating.stand_up(player, self._rooms.get(call.key))
        self.note_login(player)
        call.told.add(player.account.id)

    def stop(self) -> None:
        self._stopped = True
        self._next.cancel()
        self._sweep.cancel()

    def _end(self, call: Call, tournament: Tournament) -> None:
        pairing = tournament.pairings[call.key.number - 1]
        sentence = ""
        if pairing.seeds != call.pairing.seeds:
            sentence = f"{call.title}: your match is off, because an earlier result has changed."
        elif pairing.is_decided and pairing.decided_by != DecidedBy.PLAY:
            sentence = tournament.news_of(pairing).sentence
        for account_id in call.seeds:
            if self._call_of.get(account_id) is call:
                del self._call_of[account_id]
            if sentence and (player := self._seating.player(account_id)):
                player.connection.send(notice(sentence).encode())
        self._review_soon(call.key)

    def _review_soon(self, key: PairingKey) -> None:
        self._due[key] = None
        if not (self._next.active() or self._stopped):
            self._next.start(0, self._review_some)

    def _review_all(self) -> None:
        for key, call in self._calls.items():
            if call.pairing.state == PairingState.CALLED or key not in self._rooms:
                self._review_soon(key)
        for key, room in self._rooms.items():
            if room.match is None or key not in self._calls:
                self._review_soon(key)
        self._keep_sweeping()

    def _review_some(self) -> None:
        """A few in each turn of the reactor, so that a large round delays nobody."""
        self._doubles = [room for room in self._doubles if not self._close(room)]
        stop_at = self._clock.seconds() + _TURN_SECONDS
        for key in list(islice(self._due, _CALLS_AT_ONCE)):
            if self._clock.seconds() > stop_at:
                break
            del self._due[key]
            if self._tournaments.is_loaded:
                with self._log.failuresHandled("Could not review a tournament's pairing"):
                    self._review(key)
        if self._due:
            self._next.start(0, self._review_some)
        self._keep_sweeping()

    def _keep_sweeping(self) -> None:
        if (self._calls or self._rooms) and not self._sweep.active():
            self._sweep.start(_REVIEW_SECONDS, self._review_all)

    def _review(self, key: PairingKey) -> None:
        call, room = self._calls.get(key), self._rooms.get(key)
        if call is not None and call.is_reporting:
            call.was_passed_over = True
            return
        if room is not None and not self._is_wanted(room, call):
            # If its match has left a result, the report only brings the news of that.
            if call is not None and self._is_ours(room, call):
                self._report(call, Unfinished(key, call.pairing.world))
            elif self._close(room):
                del self._rooms[key]
            return
        if room is not None and room.closed and room.match is None:
            del self._rooms[key]
            room = None
        if call is not None:
            self._seating.tell(call, self._wall_time())
            if room is not None or self._may_take(call):
                self._run(call, room)
            elif call.pairing.state == PairingState.CALLED:
                self._seating.invite(call)

    def _is_ours(self, room: Room, call: Call) -> bool:
        """A room's number shows that this world has adopted it from the one that held the call."""
        return call.pairing.world in ("", self._world) or call.pairing.room == room.number

    def _is_wanted(self, room: Room, call: Call | None) -> bool:
        return call is not None and self._is_ours(room, call) and not room.is_spent

    def _may_take(self, call: Call) -> bool:
        """A dead world's call is taken over, but its match is left to be adopted with its room."""
        holder = call.pairing.world
        if holder in ("", self._world):
            return True
        if call.pairing.state == PairingState.PLAYING or self._worlds.is_cut_off:
            return False
        return all(world.name != holder for world in self._worlds.rows())

    def _run(self, call: Call, room: Room | None) -> None:
        pairing, key = call.pairing, call.key
        is_late = self._wall_time() >= pairing.due_at and not self._matches.draining
        if room is not None and room.match is not None:
            self._hold(call, self._world, room)
            return
        free = self._seating.free_players(call, room)
        if room is None and pairing.state == PairingState.PLAYING:
            if free or is_late:  # Until then, its room may yet be restored.
                self._report(call, Unfinished(key, pairing.world))
        elif pairing.world != self._world and (room or free or (is_late and pairing.world)):
            self._hold(call, self._world, room)
        elif room is not None or free:
            self._run_room(call, self._seating.seat(call, room, free), is_late)
        elif is_late:
            self._report(call, NoShow(key, pairing.world, NOBODY))
        elif pairing.world == self._world:
            self._hold(call, "", None)

    def _run_room(self, call: Call, room: Room | None, is_late: bool) -> None:
        presence = dict.fromkeys(call.seeds, 0)
        presence |= {each.account_id or 0: _presence(each) for each in room.members} if room else {}
        least, most = sorted(presence.values())
        may_start = least == _READY or (is_late and least == most > 0)
        if room is not None and may_start and not self._matches.draining:
            room.members.sort(key=lambda member: member.team)
            self._matches.start(room)
        elif is_late:
            winner = call.seeds[max(presence, key=presence.__getitem__)] if most else NOBODY
            self._report(call, NoShow(call.key, self._world, winner))
            return
        self._hold(call, self._world, room)

    def _hold(self, call: Call, world: str, room: Room | None) -> None:
        pairing = call.pairing
        place = world, room.number if room else 0, bool(room and room.match)
        if place != (pairing.world, pairing.room, pairing.state == PairingState.PLAYING):
            self._report(call, Held(call.key, pairing.world, *place))

    def _report(self, call: Call, report: Report) -> None:
        call.is_reporting = True
        self._tournaments.report(report)

    def _close(self, room: Room) -> bool:
        """Take a step towards closing a room, and return whether it is gone."""
        if hosted := self._matches.in_room(room):
            if hosted.result is None:
                hosted.call_off(_CALLED_OFF)
            return False
        return self._seating.dismiss(room)


def _presence(member: Member) -> int:
    """The server seats players unasked, so being ready counts for more than being there."""
    return (_READY if member.ready else 1) if member.connected and member.player else 0
