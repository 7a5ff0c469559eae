"""Waits a while for the people of a room that has been restored."""

from collections.abc import Iterable

from twisted.internet.interfaces import IReactorTime

from linbound.net.timers import Deadlines
from linbound.server.matches.matches import Matches
from linbound.server.rooms.room import Room
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.logins import Logins, Player
from linbound.wire.community_events import Notice
from linbound.wire.event import Event
from linbound.wire.match_events import Results

_PAUSED = "The server has restarted. The clock waits until the others are back."
_RESUMED = Notice("resumed", "The clock is running again.", 0)
_NOBODY_CAME = Notice("match", "Nobody came back to your match, so it was called off.", 0)


class GracePeriods:
    """A match's clock stands still until all its people are back, or `seconds` have passed."""

    def __init__(
        self, clock: IReactorTime, seconds: float, logins: Logins, rooms: Rooms, matches: Matches
    ) -> None:
        self._clock = clock
        self._seconds = seconds
        self._logins = logins
        self._rooms = rooms
        self._matches = matches
        self._ends: dict[Room, float] = {}
        self._deadlines = Deadlines(clock, 0.25, self._expire)
        self._missed: dict[int, tuple[Event, ...]] = {}

    def begin(self, room: Room, but: Player | None) -> None:
        """Seat those who are online already, `but` for one who is about to be seated."""
        self._ends[room] = self._clock.seconds() + self._seconds
        self._deadlines.wake_by(room, self._ends[room])
        for member in room.everyone:
            player = self._logins.get(member.account_id or 0)
            if isinstance(player, Player) and player is not but:
                self._rooms.return_to_seat(player)
                self.greet(player)

    def tell_on_return(self, account_ids: Iterable[int], *news: Event) -> None:
        self._missed |= dict.fromkeys(account_ids, news)

    def keep_results(self, room: Room, results: Results) -> None:
        """A match has ended, perhaps before all its people were back."""
        for member in room.everyone:
            if member.awaited and member.account_id:
                self._missed[member.account_id] = *self._missed.get(member.account_id, ()), results

    def greet(self, player: Player) -> None:
        """Call it once a new login has been given its seat."""
        member = self._rooms.seat_of(player.account.id)
        for event in self._missed.pop(player.account.id, ()):
            if member is not None or isinstance(event, Notice):
                player.connection.send(event.encode())
        if member is None or (hosted := self._matches.in_room(member.room)) is None:
            return
        if hosted.is_paused and (end := self._ends.get(member.room)) is not None:
            if any(each.awaited for each in member.room.people):
                member.tell(Notice("paused", _PAUSED, round(end - self._clock.seconds())))
            else:
                member.room.audience.send(_RESUMED.encode(), but=player.connection)
                hosted.resume()

    def stop(self) -> None:
        for room in self._ends:
            self._deadlines.cancel(room)

    def _expire(self, rooms: list[Room], now: float) -> None:
        for room in rooms:
            del self._ends[room]
            hosted = self._matches.in_room(room)
            if hosted and hosted.is_paused and all(each.awaited for each in room.people):
                self.tell_on_return((each.account_id or 0 for each in room.people), _NOBODY_CAME)
                hosted.call_off(_NOBODY_CAME.text)
            absent = [each for each in room.everyone if each.awaited]
            for member in absent:
                member.awaited = False
                self._drop_results(member.account_id or 0)
            for member in absent:
                self._rooms.cut_off(member.account_id or 0)
            if hosted and hosted.is_paused:
                room.audience.send(_RESUMED.encode())
                hosted.resume()

    def _drop_results(self, account_id: int) -> None:
        """Forget the results kept for one who has lost their seat, but keep their notices."""
        if notices := [
            each for each in self._missed.pop(account_id, ()) if isinstance(each, Notice)
        ]:
            self._missed[account_id] = tuple(notices)
