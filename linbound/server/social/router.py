"""The one way to reach a player who is not known to share one's room or channel."""

from collections.abc import Iterable

from twisted.internet.interfaces import IReactorTime

from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import Logins, Player, Whereabouts, whereabouts
from linbound.server.signal import Signal
from linbound.server.social.changes import Change
from linbound.server.social.channels import Channels
from linbound.server.social.chat_memory import ChatMemory
from linbound.server.social.ties import TieIndex
from linbound.wire.community_events import Location, RoomInvitation
from linbound.wire.game_events import GameInvitation

NOBODY = 0
"""The author of what the server itself says."""


class PlayerRouter:
    """Reaches the players of this world. In a cluster, a subclass reaches the other worlds too.

    Arguments and results are plain data, and those who are offline are passed over. A message
    with an author reaches neither that author nor anyone who has blocked them, and is remembered
    for reports.
    """

    def __init__(
        self,
        clock: IReactorTime,
        logins: Logins,
        channels: Channels,
        ties: TieIndex,
        chat: ChatMemory,
    ) -> None:
        self.on_change = Signal[[int, Change]]()
        self.on_announced = Signal[[]]()
        self._clock = clock
        self._logins = logins
        self._channels = channels
        self._ties = ties
        self._chat = chat

    async def find(self, key: str) -> tuple[int, str] | None:
        """The account id and login of whoever is online under a name's key, and can chat."""
        player = self._logins.online_as(key)
        return (player.account.id, player.login) if isinstance(player, Player) else None

    async def locate(self, account_ids: Iterable[int]) -> dict[int, Whereabouts]:
        """Where some accounts are."""
        return {each: whereabouts(self._logins.get(each)) for each in account_ids}

    def tell(self, account_ids: Iterable[int], payload: bytes, author_id: int = NOBODY) -> None:
        """Send a message to some accounts."""
        for account_id in account_ids:
            player = self._logins.get(account_id)
            if not isinstance(player, Player) or account_id == author_id:
                continue
            if author_id not in player.blocked:
                player.connection.send(payload)
                self._remember(author_id, (account_id,), payload)

    def tell_guild(self, guild_id: int, payload: bytes, author_id: int = NOBODY) -> None:
        """Send a message to a guild's members."""
        if audience := self._ties.guilds.get(guild_id):
            audience.send_except(payload, self.deaf_to(author_id))
            self._remember(author_id, audience.roster or audience.take_roster(), payload)

    def tell_everyone(self, payload: bytes, author_id: int = NOBODY) -> None:
        """Send a message to the whole server, over several turns of the reactor."""
        self._channels.send_to_all(payload, self.deaf_to(author_id))
        self._remember(author_id, None, payload)

    def invite(
        self, account_id: int, invitation: RoomInvitation | GameInvitation, author_id: int
    ) -> None:
        """Ask an account into a room of this world."""
        self.tell([account_id], invitation.encode(), author_id)

    def change(self, account_ids: Iterable[int], change: Change) -> None:
        """Give effect at once to something that the store has recorded."""
        for account_id in account_ids:
            self.on_change(account_id, change)

    def announce_stored(self) -> None:
        """Have everyone sent the lasting announcements that they have not seen."""
        self.on_announced()

    def show(self, player: Player) -> None:
        """Tell a player's friends on this world that `shown` is new."""
        if player.friends:
            PlayerRouter.tell(self, player.friends, Location(player.login, *player.shown).encode())

    def deaf_to(self, author_id: int) -> set[Connection]:
        """The connections that an author's messages skip: blockers', and the author's own."""
        author = self._logins.get(author_id)
        own = {author.connection} if isinstance(author, Player) else set()
        return own.union(self._ties.blockers.get(author_id, ()))

    def _remember(self, author_id: int, listeners: tuple[int, ...] | None, payload: bytes) -> None:
        if author_id != NOBODY:
            self._chat.remember(author_id, listeners, payload, self._clock.seconds())
