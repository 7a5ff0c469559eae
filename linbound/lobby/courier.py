"""The one way to reach a player who is not known to share one's room or channel."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from linbound.lobby.players import BarePlayer, Player
from linbound.lobby.rereading import Rereader
from linbound.lobby.ties import OFFLINE, Change, Pass, Whereabouts
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Location, Place, RoomInvitation, World

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

NOBODY = 0
"""The author of what the server itself says."""


def whereabouts(player: Player | BarePlayer | None) -> Whereabouts:
    """Where a player of this world is."""
    if not isinstance(player, Player) or player.is_gone:
        return OFFLINE
    if player.member is None:
        return Whereabouts(Place.LOBBY)
    room = player.member.room
    return Whereabouts(Place.ROOM if room.match is None else Place.MATCH, room.number)


class Courier:
    """Reaches the players of this world. In a cluster, a subclass reaches the other worlds too.

    Arguments and results are plain data, and those who are offline are passed over. A message
    with an author reaches neither that author nor anyone who has blocked them, and is remembered
    for reports.
    """

    def __init__(self, lobby: "Lobby") -> None:
        self._lobby = lobby
        self.rereader = Rereader(lobby)

    async def find(self, key: str) -> tuple[int, str] | None:
        """The account id and login of whoever is online under a name's key, and can chat."""
        player = self._lobby.logins.online_as(key)
        return (player.account.id, player.login) if isinstance(player, Player) else None

    async def locate(self, account_ids: Iterable[int]) -> dict[int, Whereabouts]:
        """Where some accounts are."""
        return {each: whereabouts(self._lobby.logins.get(each)) for each in account_ids}

    def tell(self, account_ids: Iterable[int], payload: bytes, author_id: int = NOBODY) -> None:
        """Send a message to some accounts."""
        for account_id in account_ids:
            player = self._lobby.logins.get(account_id)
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

    def invite(self, account_id: int, invitation: RoomInvitation, author_id: int) -> None:
        """Ask an account into a room of this world."""
        self.tell([account_id], invitation.encode(), author_id)

    def change(self, account_ids: Iterable[int], change: Change) -> None:
        """Give effect at once to something that the store has recorded."""
        for account_id in account_ids:
            if player := self._lobby.logins.get(account_id):
                self._lobby.community.apply(player, change)
            else:
                self._lobby.community.apply_in_absence(account_id, change)

    def show(self, player: Player) -> None:
        """Tell a player's friends that `ties.shown` is new."""
        if player.ties.friends:
            location = Location(player.login, *player.ties.shown).encode()
            Courier.tell(self, player.ties.friends, location)  # Only here is the world left out.

    def worlds(self) -> list[World]:
        """Every world, by name."""
        info = self._lobby.server_info()
        players = self._lobby.logins.online_count
        return [World(info.name, info.min_level, info.max_level, info.load, players, "", 0, 0, "")]

    def outdate_everyone(self) -> None:
        """Have every world read its players' accounts again."""
        self.rereader.reread_everyone()

    # The rest matters only to other worlds.

    @property
    def is_cut_off(self) -> bool:
        """Whether other worlds exist and are out of reach."""
        return False

    def check_entry(self, account_id: int | None) -> None:
        """Refuse a login that could not be made the account's only one."""

    async def claim(self, player: Player | BarePlayer) -> None:
        """End any login to the account on another world."""

    def release(self, account_id: int) -> None:
        """Record that an account has left this world."""

    def update(self, player: Player) -> None:
        """Record a player's new name, guild or friends."""

    def outdate(self, account_id: int) -> None:
        """Have any other world that holds an account read it again."""

    async def send_ahead(self, world: str, held: Pass) -> str:
        """Leave a ticket for another world, and return the code that collects it there."""
        raise Refusal(Status.NOT_FOUND, "There is no such world.")

    async def collect(self, code: str) -> Pass | None:
        """Take a ticket that was left for this world."""
        return None

    def _remember(self, author_id: int, listeners: tuple[int, ...] | None, payload: bytes) -> None:
        if author_id != NOBODY:
            line = author_id, listeners, payload, self._lobby.clock.seconds()
            self._lobby.community.chat.remember(line)
