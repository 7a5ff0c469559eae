"""The logins of this world."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from linbound.config import LinBoundSettings
from linbound.net.peer import Peer
from linbound.server.sessions.connection import Connection, Reach, per_second
from linbound.server.signal import Signal
from linbound.store.accounts import Account, Sanction
from linbound.store.standing import Standing
from linbound.wire.codes import PROTOCOL_VERSION, CloseReason
from linbound.wire.community_events import Place
from linbound.wire.lobby_events import ServerInfo
from linbound.wire.request import SessionState

# Shared, because most players have no ties and an empty set of one's own takes 216 bytes.
_NOBODY: frozenset[int] = frozenset()
_NO_MUTES: Mapping[str, Sanction] = MappingProxyType({})
_PLACES = {
    SessionState.LOBBY: Place.LOBBY,
    SessionState.ROOM: Place.ROOM,
    SessionState.MATCH: Place.MATCH,
}


class Whereabouts(NamedTuple):
    place: Place
    room: int = 0
    world: str = ""  # Empty for this one.


OFFLINE = Whereabouts(Place.OFFLINE)


class Player:
    """One login on one connection. Logging in again makes a new Player.

    It holds a copy of the account and its ties, so that chat and presence never wait for the store.
    """

    __slots__ = (
        "account",
        "blocked",
        "chats",
        "connection",
        "friends",
        "guild",
        "has_mail",
        "mutes",
        "role",
        "room_number",
        "shown",
    )

    def __init__(
        self, account: Account, standing: Standing, connection: Connection, chats_per_second: float
    ) -> None:
        self.account = account
        self.role = standing.role
        self.guild = standing.guild
        self.friends = frozenset(standing.friends) or _NOBODY
        self.blocked = frozenset(standing.blocked) or _NOBODY
        self.mutes = standing.mutes or _NO_MUTES
        self.has_mail = standing.has_mail
        self.connection = connection
        self.chats = per_second(chats_per_second)
        self.room_number = 0
        self.shown = OFFLINE  # What friends were last told.

    @property
    def login(self) -> str:
        return self.account.login

    @property
    def origin(self) -> bytes:
        return self.connection.origin

    @property
    def is_gone(self) -> bool:
        """Whether the player has been out of reach for too long to count as online."""
        return self.connection.reach is Reach.GONE


@dataclass(slots=True, eq=False)
class BarePlayer:
    """A login in the bare dialect, which can neither chat nor play."""

    account: Account
    peer: Peer
    origin: bytes
    heard_at: float
    on_end: Callable[["BarePlayer", CloseReason], None]


Login = Player | BarePlayer


def whereabouts(login: Login | None) -> Whereabouts:
    """Where a player of this world is."""
    if not isinstance(login, Player) or login.is_gone or login.connection.closed:
        return OFFLINE
    return Whereabouts(_PLACES[login.connection.state], login.room_number)


class Logins:
    """At most one login for each account id.

    A player who is gone keeps the login until the idle timeout, but is not online.
    """

    def __init__(self, name: str, settings: LinBoundSettings) -> None:
        self._name = name
        self._settings = settings
        self._by_id: dict[int, Login] = {}
        self._by_name: dict[str, Login] = {}
        self._gone: set[int] = set()
        self.get = self._by_id.get
        self.on_login = Signal[[Player]]()
        self.on_logout = Signal[[Player, CloseReason]]()
        self.on_reach_changed = Signal[[Player]]()

    def __contains__(self, account_id: object) -> bool:
        return account_id in self._by_id

    def __iter__(self) -> Iterator[Login]:
        return iter(self._by_id.values())

    @property
    def online_count(self) -> int:
        return len(self._by_id) - len(self._gone)

    def server_info(self) -> ServerInfo:
        """How the server describes itself in a list."""
        settings = self._settings
        load = min(100, 100 * self.online_count // max(settings.max_players, 1))
        levels = settings.min_level, settings.max_level
        return ServerInfo(self._name, *levels, load, PROTOCOL_VERSION)

    def player_on(self, connection: Connection) -> Player | None:
        login = self._by_id.get(connection.account_id)
        return login if isinstance(login, Player) and login.connection is connection else None

    def online(self) -> Iterator[Login]:
        """Those who are online, the earliest login first."""
        return (login for each, login in self._by_id.items() if each not in self._gone)

    def online_as(self, key: str) -> Login | None:
        """Whoever is online under a name's key."""
        login = self._by_name.get(key)
        return None if login is None or login.account.id in self._gone else login

    def add(self, login: Login) -> None:
        self._by_id[login.account.id] = self._by_name[login.account.key] = login

    def remove(self, login: Login) -> None:
        del self._by_id[login.account.id]
        self._gone.discard(login.account.id)
        self._drop_name(login)

    def note_reach(self, connection: Connection) -> None:
        """A player is away, gone, or back."""
        if player := self.player_on(connection):
            (self._gone.add if player.is_gone else self._gone.discard)(player.account.id)
            self.on_reach_changed(player)

    def update(self, account: Account) -> Login | None:
        """Give an account's login, if it has one, this newer copy of the account."""
        if login := self._by_id.get(account.id):
            self._drop_name(login)
            login.account = account
            self.add(login)
        return login

    def _drop_name(self, login: Login) -> None:
        # Another account may have taken a name that this one's copy is late to give up.
        if self._by_name.get(login.account.key) is login:
            del self._by_name[login.account.key]
