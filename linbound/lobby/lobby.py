"""The state that handlers share, and players' arrivals and departures."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection as Transaction
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

# Importing these registers their requests.
import linbound.lobby.handlers  # noqa: F401
from linbound.battle.balance import Balance
from linbound.battle.maps import GameMap
from linbound.config import LimitsSettings, Settings
from linbound.lobby.administration import Administration
from linbound.lobby.channels import Channels
from linbound.lobby.community import Community
from linbound.lobby.computers import shared_mind
from linbound.lobby.connection import Connection, Reach
from linbound.lobby.courier import Courier
from linbound.lobby.credentials import Credentials
from linbound.lobby.drain import Matches
from linbound.lobby.logins import Logins
from linbound.lobby.players import BarePlayer, Player
from linbound.lobby.quick_match import QuickMatch
from linbound.lobby.recorder import Recorder
from linbound.lobby.room import Member
from linbound.lobby.room_list import RoomList
from linbound.lobby.rooms import Rooms
from linbound.lobby.shop import Shop
from linbound.lobby.switchboard import Switchboard
from linbound.net.drops import Drops
from linbound.net.limits import Occupancy, TokenBuckets
from linbound.runtime.workers import Runner
from linbound.server.shop.catalogue import Item
from linbound.store.accounts import Account
from linbound.store.database import Database
from linbound.store.errors import Unconfirmed
from linbound.store.identity.levels import level_for
from linbound.wire.channel import WINDOW
from linbound.wire.codes import PROTOCOL_VERSION, CloseReason, Refusal, Status
from linbound.wire.community_events import Notice
from linbound.wire.lobby_events import ServerInfo

P = ParamSpec("P")
T = TypeVar("T")

_DRAINING = "The server will shut down when the matches under way have ended; no more can start."


@dataclass(frozen=True)
class Backend:
    """Everything slow or stored. `database_worker` must keep work in order."""

    database: Database
    database_worker: Runner
    hash_worker: Runner
    wall_time: Callable[[], float]
    on_unconfirmed: list[Callable[[], None]] = field(default_factory=list)

    def transact(
        self, function: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Deferred[T]:
        """Run a function of the store in one transaction, off the reactor."""
        done = self.database_worker.run(lambda: self.database.transact(function, *args, **kwargs))
        return done.addErrback(self._report)

    def _report(self, failure: Failure) -> Failure:
        if failure.check(Unconfirmed):
            for listener in self.on_unconfirmed:
                listener()
        return failure


class Lobby:
    """One LinBound world."""

    def __init__(
        self,
        settings: Settings,
        clock: IReactorTime,
        backend: Backend,
        maps: Mapping[str, GameMap],
        balance: Balance,
        catalogue: Mapping[str, Item],
        drops: Drops,
        random: Random,
        make_courier: Callable[["Lobby"], Courier] = Courier,
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.backend = backend
        self.maps = maps
        self.balance = balance
        self.drops = drops
        self.random = random
        self.stopping = False
        self.draining = False
        self.drained: Deferred[None] = Deferred()
        self.logins = Logins()
        self._reservations: Counter[Hashable] = Counter()
        self._renaming: set[int] = set()
        self.occupancy = Occupancy(settings.limits.connections_per_address)
        starts = settings.limits.matches_per_minute
        self._match_starts = TokenBuckets(starts / 60, starts)
        self.credentials = Credentials(clock, backend, settings.limits)
        self.switchboard = Switchboard(self)
        self.channels = Channels(clock, self.switchboard.outgoing)
        self.rooms = Rooms(self.switchboard.outgoing, self._moved)
        self.room_list = RoomList(clock, self.rooms, self.switchboard.outgoing)
        self.quick_match = QuickMatch(self)
        self.matches = Matches()
        self.mind = shared_mind(clock)
        self.recorder = Recorder(clock, backend, self.keep_current, settings.battle.max_replays)
        self.shop = Shop(catalogue, backend.wall_time)
        self.community = Community(self, make_courier(self))
        self.administration = Administration(backend, self)

    def server_info(self) -> ServerInfo:
        """How the server describes itself in a list."""
        settings = self.settings.linbound
        load = min(100, 100 * self.logins.online_count // max(settings.max_players, 1))
        name = self.settings.daemon.name
        return ServerInfo(name, settings.min_level, settings.max_level, load, PROTOCOL_VERSION)

    def apply_limits(self, limits: LimitsSettings) -> None:
        """Take on new limits while running."""
        self.settings = self.settings.model_copy(update={"limits": limits})
        self.occupancy.limit = limits.connections_per_address
        self._match_starts = TokenBuckets(limits.matches_per_minute / 60, limits.matches_per_minute)
        self.switchboard.apply_limits(limits)
        self.credentials.apply_limits(limits)

    def require_running(self) -> None:
        if self.stopping:
            raise Refusal(Status.BUSY, "The server is shutting down.")

    def spend_match_start(self, player: Player) -> None:
        """Refuse one who starts matches without playing them, since each takes up disk."""
        self.require_running()
        if self.draining:
            raise Refusal(Status.BUSY, _DRAINING)
        if not self._match_starts[player.account.id].take(self.clock.seconds()):
            raise Refusal(Status.BUSY, "You are starting matches too fast.")

    def check_entry(self, points: int, account: Account | None = None) -> None:
        """Refuse a login, of this account or of a new one, that is banned or does not fit."""
        settings = self.settings.linbound
        if account and account.ban:
            raise Refusal(Status.BANNED, f"You are banned: {account.ban.reason}")
        if account and account.id in self._renaming:
            raise Refusal(Status.BUSY, "This account is being renamed; try again in a moment.")
        self.community.courier.check_entry(account.id if account else None)
        if account and self._has_place(account):
            return
        if self._is_full():
            raise Refusal(Status.FULL, "The server is full.")
        if not settings.min_level <= level_for(points) <= settings.max_level:
            levels = f"{settings.min_level} to {settings.max_level}"
            raise Refusal(Status.INVALID, f"This server is for levels {levels}.")

    @contextmanager
    def place_reserved(self, account: Account | None = None) -> Iterator[None]:
        """Keep a place for a login that has passed `check_entry` but must wait for the store."""
        key = account.id if account else object()
        self._reservations[key] += 1
        try:
            yield
        finally:
            self._reservations[key] -= 1
            if not self._reservations[key]:
                del self._reservations[key]

    @contextmanager
    def renaming(self, account: Account) -> Iterator[None]:
        """Keep out new logins and quick matches, which could seat an account under its old name."""
        if isinstance(player := self.logins.get(account.id), Player):
            self.quick_match.leave(player)
        self._renaming.add(account.id)
        try:
            yield
        finally:
            self._renaming.remove(account.id)

    def admit(self, connection: Connection, account: Account) -> Player:
        """Log a connection in, in place of any earlier login to the account."""
        earlier = self.logins.get(account.id)
        if isinstance(earlier, Player):
            self.switchboard.close(earlier.connection, CloseReason.REPLACED)
        elif earlier is not None:
            self.switchboard.bare.log_out(earlier)
        channel = self.channels.join(connection)
        player = Player(account, connection, channel, self.settings.limits.chats_per_second)
        connection.player = player
        self.logins.add(player)
        connection.channel.capacity = WINDOW
        self.switchboard.logged_in(connection)
        return player

    def keep_current(self, account: Account) -> None:
        """Replace the copy of an account that the store has just changed, wherever it is online."""
        if self.logins.update(account) is None:
            self.community.courier.outdate(account.id)

    def evict(self, player: Player | BarePlayer) -> None:
        """End a login that one on another world has replaced. A seat in a match is kept."""
        if isinstance(player, BarePlayer):
            self.switchboard.bare.dismiss(player)
            return
        member = player.member
        self.switchboard.close(player.connection, CloseReason.REPLACED)
        if member is not None and not self.stopping:
            self._lose(member)

    def depart(self, player: Player, reason: CloseReason) -> None:
        """Take out a player whose connection has closed."""
        self.logins.remove(player)
        self.channels.leave(player.connection, player.channel)
        self._stop_browsing(player)
        self.community.departed(player, replaced=reason is CloseReason.REPLACED)
        member = player.member
        if member is None or self.stopping:
            return
        if reason is CloseReason.REPLACED:
            member.room.vacate(member)
        elif reason in (CloseReason.IDLE, CloseReason.SLOW):
            self._lose(member)
        else:
            self.rooms.leave(member)

    def reach_changed(self, connection: Connection) -> None:
        """A player is away, gone, or back."""
        player = connection.player
        assert player is not None
        self.logins.set_gone(player, connection.reach is Reach.GONE)
        self.community.moved(player)
        if (member := player.member) is not None:
            member.room.note_presence(member, connection.reach is Reach.HERE)
            member.room.find_owner()
        self.quick_match.reach_changed(player)

    def drain(self) -> None:
        """Start no more matches, and fire `drained` once the last result is on disk."""
        if not self.draining:
            self.draining = True
            self.quick_match.stop()
            self.channels.send_to_all(Notice("announcement", _DRAINING, 0).encode(), ())
            self.matches.when_none().chainDeferred(self.drained)

    def wind_down(self) -> None:
        """Refuse new work, and call off unfinished matches at no cost to anyone."""
        self.stopping = True
        self.quick_match.stop()
        for room in self.rooms:
            if room.match is not None:
                room.match.call_off()
        self.recorder.last_call()
        self.community.courier.rereader.stop()

    def stop(self) -> None:
        """Close every connection, once the store has finished."""
        self.channels.stop()
        self.switchboard.stop()
        self.community.last_seen.stop()

    def _lose(self, member: Member) -> None:
        if member.team and member.room.match is not None:
            # Losing a connection is not desertion: the turn timer decides that.
            member.room.vacate(member)
            member.room.note_presence(member, connected=False)
            member.room.find_owner()
        else:
            self.rooms.leave(member)

    def _moved(self, player: Player) -> None:
        if self.logins.get(player.account.id) is player:
            self.switchboard.reachability.review(player.connection)
            self._stop_browsing(player)
            self.community.moved(player)

    def _stop_browsing(self, player: Player) -> None:
        self.quick_match.leave(player)
        self.room_list.forget(player.connection)

    def _is_full(self) -> bool:
        free = self.settings.linbound.max_players - self.logins.online_count
        if free > len(self._reservations):  # Spares a rush of logins the count below.
            return False
        return free <= sum(key not in self.logins for key in self._reservations)

    def _has_place(self, account: Account) -> bool:
        return (
            account.id in self.logins
            or account.id in self._reservations
            or self.rooms.seat_of(account.id) is not None
        )
