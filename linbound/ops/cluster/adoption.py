"""Takes over the rooms of a world that has died, as their players arrive here."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from linbound.ops.cluster.room_store import SharedRoomStore
from linbound.runtime.workers import Overloaded
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.logins import OFFLINE, Logins, Player
from linbound.server.social.router import NOBODY, PlayerRouter
from linbound.store.errors import StoreError
from linbound.store.journal import StoredRoom
from linbound.store.shared_rooms import Orphan

UNCLAIMED_SECONDS = 600
"""After so long a room is adopted with nobody there, so that it is called off and deleted."""


class Adoption:
    """Claims orphaned rooms for `take_on` to restore. The database gives each to one world."""

    def __init__(
        self,
        clock: IReactorTime,
        store: SharedRoomStore,
        logins: Logins,
        rooms: Rooms,
        router: PlayerRouter,
        take_on: Callable[[Mapping[int, StoredRoom]], None],
    ) -> None:
        self._clock = clock
        self._store = store
        self._logins = logins
        self._rooms = rooms
        self._router = router
        self._take_on = take_on
        self._living: set[str] | None = None
        self._orphans: dict[int, Orphan] = {}
        self._found_at: dict[int, float] = {}
        self._room_of: dict[int, int] = {}
        self._asking: set[int] = set()
        self._unanswered: dict[int, Orphan] = {}
        self._to_invite: set[int] = set()
        self._is_looking = False

    def note_living(self, worlds: set[str]) -> None:
        """Call it every few seconds. It asks the database only if a world has come or gone."""
        if self._to_invite:
            Deferred.fromCoroutine(self._invite_the_others())
        if not self._is_looking and (worlds != self._living or self._orphans or self._unanswered):
            self._is_looking = True
            Deferred.fromCoroutine(self._look(worlds))

    def player_came(self, player: Player) -> None:
        number = self._room_of.get(player.account.id)
        if number is not None and self._awaits(player.account.id):
            self._adopt(number, self._orphans[number])

    async def _look(self, worlds: set[str]) -> None:
        try:
            self._orphans = orphans = await self._store.orphans(worlds)
        except (StoreError, Overloaded):
            return
        finally:
            self._is_looking = False
        self._living, now = worlds, self._clock.seconds()
        self._found_at = {number: self._found_at.get(number, now) for number in orphans}
        self._room_of = {each: number for number, room in orphans.items() for each in room.players}
        for number, orphan in list(self._unanswered.items()):
            self._adopt(number, orphan)
        for number, orphan in orphans.items():
            is_unclaimed = now - self._found_at[number] >= UNCLAIMED_SECONDS
            if is_unclaimed or not orphan.players or any(map(self._awaits, orphan.players)):
                self._adopt(number, orphan)

    def _awaits(self, account_id: int) -> bool:
        return account_id in self._logins and self._rooms.seat_of(account_id) is None

    def _adopt(self, number: int, orphan: Orphan) -> None:
        if number not in self._asking:
            self._asking.add(number)
            Deferred.fromCoroutine(self._ask_for(number, orphan))

    async def _ask_for(self, number: int, orphan: Orphan) -> None:
        self._unanswered[number] = orphan  # The database may give it to us and not say so.
        with suppress(StoreError, Overloaded):
            stored = await self._store.adopt(number, orphan)
            del self._unanswered[number]
            self._orphans.pop(number, None)
            for account_id in orphan.players:
                self._room_of.pop(account_id, None)
            if stored:
                self._to_invite.update(orphan.players)
                self._take_on(stored)
        self._asking.remove(number)

    async def _invite_the_others(self) -> None:
        """Show the way here to players who have gone to another world."""
        for account_id, where in (await self._router.locate(list(self._to_invite))).items():
            member = self._rooms.seat_of(account_id)
            if member is None or not member.awaited:
                self._to_invite.discard(account_id)
            elif where != OFFLINE and account_id in self._to_invite:
                self._to_invite.remove(account_id)
                inviter = next((each.login for each in member.room.people if each.player), "")
                self._router.invite(account_id, member.room.invitation(inviter), NOBODY)
