"""Friends and blocks."""

from collections.abc import Callable

from sqlalchemy import Connection as Transaction

from linbound.server.accounts.notices import refuse_under
from linbound.server.backend import Backend
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Player
from linbound.server.social.community import Community
from linbound.server.social.router import PlayerRouter
from linbound.store import contacts
from linbound.store.contacts import Related
from linbound.wire.community_events import Contact, Measure, Relation
from linbound.wire.requests.social import AddFriend, BlockPlayer, ListFriends, RemoveFriend


class FriendHandlers:
    def __init__(self, backend: Backend, community: Community, router: PlayerRouter) -> None:
        self._backend = backend
        self._community = community
        self._router = router

    @handler
    async def add(self, player: Player, request: AddFriend) -> None:
        mutes, now = player.mutes, self._backend.wall_time()

        def befriend(transaction: Transaction, own_id: int, login: str) -> contacts.Change:
            change = contacts.befriend(transaction, own_id, login)
            if change.mine is not Relation.FRIEND:  # A muted player may only accept.
                refuse_under(Measure.MUTE, mutes, now)
            return change

        with self._community.approaches.spending(player.account.id) as bucket:
            relation = await self._change(player, befriend, request.login)
        if relation is Relation.FRIEND:
            bucket.give_back()  # Accepting pesters nobody.
        player.connection.done(relation)

    @handler
    async def remove(self, player: Player, request: RemoveFriend) -> None:
        await self._change(player, contacts.remove, request.login)

    @handler
    async def block(self, player: Player, request: BlockPlayer) -> None:
        await self._change(
            player, contacts.block if request.blocked else contacts.unblock, request.login
        )

    @handler
    async def list_friends(self, player: Player, request: ListFriends) -> list[Contact]:
        entries = await self._backend.transact(contacts.list_for, player.account.id)
        return await self._community.describe(entries)

    async def _change(
        self, player: Player, action: Callable[..., contacts.Change], login: str
    ) -> Relation:
        change = await self._backend.transact(action, player.account.id, login)
        other = change.other
        self._router.change([player.account.id], Related(other.id, other.login, change.mine))
        if change.theirs is not None:
            self._router.change([other.id], Related(player.account.id, player.login, change.theirs))
        return change.mine
