"""Keeps the friends and guilds of those logged in up to date, and tells friends where they are."""

from collections.abc import Sequence

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from linbound.server.accounts.worlds import Worlds
from linbound.server.backend import Backend
from linbound.server.quota import Quota
from linbound.server.sessions.logins import Logins, Player, whereabouts
from linbound.server.social.changes import Change, Enrolled
from linbound.server.social.router import PlayerRouter
from linbound.server.social.ties import TieIndex
from linbound.store import people
from linbound.store.contacts import Related
from linbound.store.identity.names import fold, name_key
from linbound.wire.codes import CloseReason, Refusal, Status
from linbound.wire.community_events import Contact, Relation, Renamed

APPROACHES_AT_ONCE = 10
SECONDS_PER_APPROACH = 3


class Community:
    """`approaches` limits each account's invitations and friend requests."""

    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        logins: Logins,
        worlds: Worlds,
        router: PlayerRouter,
        ties: TieIndex,
    ) -> None:
        self._backend = backend
        self._logins = logins
        self._worlds = worlds
        self._router = router
        self._ties = ties
        seconds = APPROACHES_AT_ONCE * SECONDS_PER_APPROACH
        objection = "You are asking too many people; wait a moment."
        self.approaches = Quota(clock, APPROACHES_AT_ONCE, seconds, objection)

    def moved(self, player: Player) -> None:
        """A player has changed room, is gone or back, or their match has begun or ended."""
        if not player.connection.closed:
            self._show(player)

    def logged_out(self, player: Player, reason: CloseReason) -> None:
        if reason is not CloseReason.REPLACED and not self._backend.stopping:
            self._show(player)
            self._worlds.release(player.account.id)

    def renamed(self, player: Player, news: Renamed) -> None:
        self._worlds.update(player.account.id)
        self._router.tell(player.friends, news.encode())
        if player.guild:
            self._router.tell_guild(player.guild.id, news.encode())

    def apply(self, account_id: int, change: Change) -> None:
        """Give effect to a change of friends or guild."""
        player = self._logins.get(account_id)
        if not (isinstance(player, Player) and isinstance(change, Related | Enrolled)):
            return
        self._ties.remove(player)
        if isinstance(change, Enrolled):
            player.guild = change.guild
        else:
            other, friends, blocked = {change.other_id}, player.friends, player.blocked
            player.friends = (
                friends | other if change.relation is Relation.FRIEND else friends - other
            )
            player.blocked = (
                blocked | other if change.relation is Relation.BLOCKED else blocked - other
            )
        self._ties.add(player)
        self._worlds.update(account_id)
        if isinstance(change, Related):
            Deferred.fromCoroutine(self._tell_of_relation(player, change))

    async def find_online(self, login: str) -> tuple[int, str]:
        """Return a player's account id and login as registered, or refuse."""
        key = name_key(login) or ""
        found = await self._router.find(key)
        if found is None and fold(key) != key:
            found = await self._router.find(fold(key))
            # Spelt another way, the name may be that of a namesake who is offline.
            if found is not None and name_key(found[1]) != key:
                meant = await self._backend.transact(people.named, login)
                found = found if meant.id == found[0] else None
        if found is None:
            raise Refusal(Status.NOT_FOUND, "That player is not online.")
        return found

    async def describe(self, entries: Sequence[Related]) -> list[Contact]:
        """The entries of a friend list, with where each friend is."""
        friends = [other_id for other_id, _, relation in entries if relation is Relation.FRIEND]
        places = await self._router.locate(friends)
        return [
            Contact(login, relation, *places[other_id])
            if other_id in places
            else Contact(login, relation, "", 0)
            for other_id, login, relation in entries
        ]

    def _show(self, player: Player) -> None:
        if (where := whereabouts(player)) != player.shown:
            player.shown = where
            self._router.show(player)
            self._worlds.update(player.account.id)

    async def _tell_of_relation(self, player: Player, change: Related) -> None:
        [contact] = await self.describe([change])
        # Finding a friend on another world takes a moment, in which the friendship may end.
        holds = change.relation is not Relation.FRIEND or change.other_id in player.friends
        if holds and change.login and not player.connection.closed:
            player.connection.send(contact.encode())
