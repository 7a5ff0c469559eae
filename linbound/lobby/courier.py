"""The one way to reach a player who is not known to share one's room or channel."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from linbound.lobby.players import Player
from linbound.lobby.ties import OFFLINE, Change, Whereabouts
from linbound.wire.community_events import Place

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

NOBODY = 0
"""The author of what the server itself says."""


class Courier:
    """Arguments and results are plain data, and those who are offline are passed over.

    A message with an author reaches neither that author nor anyone who has blocked them, and is
    remembered for reports.
    """

    def __init__(self, lobby: "Lobby") -> None:
        self._lobby = lobby

    def find(self, key: str) -> tuple[int, str] | None:
        """The account id and login of whoever is online under a name's key, and can chat."""
        player = self._lobby.online.get(key)
        return (player.account.id, player.login) if isinstance(player, Player) else None

    def locate(self, account_id: int) -> Whereabouts:
        """Where an account is."""
        player = self._lobby.community.present.get(account_id)
        if not isinstance(player, Player):
            return OFFLINE
        if player.member is None:
            return Whereabouts(Place.LOBBY)
        room = player.member.room
        return Whereabouts(Place.ROOM if room.match is None else Place.MATCH, room.number)

    def tell(self, account_ids: Iterable[int], payload: bytes, author_id: int = NOBODY) -> None:
        """Send a message to some accounts."""
        community = self._lobby.community
        for account_id in account_ids:
            player = community.present.get(account_id)
            if not isinstance(player, Player) or account_id == author_id:
                continue
            if author_id not in player.ties.blocked:
                player.connection.send(payload)
                self._remember(author_id, (account_id,), payload)

    def tell_guild(self, guild_id: int, payload: bytes, author_id: int = NOBODY) -> None:
        """Send a message to a guild's members."""
        community = self._lobby.community
        if audience := community.guilds.get(guild_id):
            audience.send_except(payload, community.deaf_to(author_id))
            self._remember(author_id, audience.roster or audience.take_roster(), payload)

    def tell_everyone(self, payload: bytes, author_id: int = NOBODY) -> None:
        """Send a message to the whole server, over several turns of the reactor."""
        self._lobby.channels.send_to_all(payload, self._lobby.community.deaf_to(author_id))
        self._remember(author_id, None, payload)

    def change(self, account_ids: Iterable[int], change: Change) -> None:
        """Give effect at once to something that the store has recorded."""
        community = self._lobby.community
        for account_id in account_ids:
            if player := community.present.get(account_id):
                community.apply(player, change)

    def _remember(self, author_id: int, listeners: tuple[int, ...] | None, payload: bytes) -> None:
        if author_id != NOBODY:
            line = author_id, listeners, payload, self._lobby.clock.seconds()
            self._lobby.community.chat.remember(line)
