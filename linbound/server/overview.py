"""What the server holds right now, as admins and metrics see it."""

from collections import deque
from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass, replace
from itertools import islice

from twisted.internet.interfaces import IReactorTime

from linbound.server.matches.matches import Matches
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import BarePlayer, Login, Logins, Player
from linbound.server.sessions.manager import ConnectionManager
from linbound.store.authority import PAGE_SIZE, require_role
from linbound.store.identity.names import fold, name_key
from linbound.wire.community_events import Role
from linbound.wire.operator_events import OnlinePlayer, Overview, PastOverview
from linbound.wire.requests.moderation import GetOverview, ListOnline, ListPastOverviews

SAMPLE_SECONDS = 2
SAMPLES_KEPT = 60


@dataclass(frozen=True)
class ServerStatus:
    """Answers admins and metrics. Its counts cost the same however many players there are."""

    manager: ConnectionManager
    logins: Logins
    rooms: Rooms
    matches: Matches
    queue: Sized

    def overview(self) -> Overview:
        """The counts, with the traffic so far and a typical round trip, or 0 if none is known."""
        vitals = self.manager.vitals
        return Overview(
            self.logins.online_count,
            len(self.manager.connections),
            len(self.rooms),
            len(self.matches),
            len(self.queue),
            vitals.datagrams_in,
            vitals.datagrams_out,
            round(1000.0 * (vitals.round_trip() or 0), 1),
            self.matches.draining,
        )

    def find_players(self, search: str = "", room: int = 0) -> Iterable[Login]:
        """Those online, the earliest login first. Use the result before the server changes."""
        text = fold(name_key(search) or search)
        players: Iterable[Login] = self.logins.online()
        if room:
            members = self.rooms.require(room).everyone
            players = [member.player for member in members if member.player and not member.is_gone]
        return (each for each in players if text in fold(each.account.key)) if search else players

    @handler
    def get_overview(self, player: Player, request: GetOverview) -> Overview:
        require_role(player.role, Role.ADMIN)
        return self.overview()

    @handler
    def list_online(self, player: Player, request: ListOnline) -> list[OnlinePlayer]:
        require_role(player.role, Role.ADMIN)
        found, first = self.find_players(request.search, request.room), request.page * PAGE_SIZE
        return [
            row
            if row.role in (Role.PLAYER, Role.MODERATOR) or row.login == player.login
            else replace(row, address="")
            for row in map(describe, islice(found, first, first + PAGE_SIZE))
        ]


class OverviewHistory:
    """The latest overviews, so that an admin's plots are full from the start."""

    def __init__(self, clock: IReactorTime, overview: Callable[[], Overview]) -> None:
        self._clock = clock
        self._overview = overview
        self._samples: deque[tuple[float, Overview]] = deque(maxlen=SAMPLES_KEPT)

    def sample(self) -> None:
        self._samples.append((self._clock.seconds(), self._overview()))

    @handler
    def list_past(self, player: Player, request: ListPastOverviews) -> list[PastOverview]:
        require_role(player.role, Role.ADMIN)
        now = self._clock.seconds()
        return [
            PastOverview(
                round(now - time, 2),
                then.players,
                then.datagrams_in,
                then.datagrams_out,
                then.round_trip_ms,
            )
            for time, then in self._samples
        ]


def describe(login: Login) -> OnlinePlayer:
    """A row of the list of those online."""
    if isinstance(login, BarePlayer):
        role, place, room, peer = "", "bare", 0, login.peer
    else:
        role, room, peer = login.role, login.room_number, login.connection.peer
        place = login.connection.state.name.lower()
    account = login.account
    return OnlinePlayer(
        account.login, role, account.is_guest, place, room, peer.carrier, str(peer.address)
    )
