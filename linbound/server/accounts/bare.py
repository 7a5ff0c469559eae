"""The dialect of upstream's C++ client: a code byte, the content and a NUL, with no envelope."""

from collections.abc import Awaitable, Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from linbound.config import Settings
from linbound.net.addresses import LAN, origin_of
from linbound.net.drops import DropReason, Drops
from linbound.net.leases import Leases
from linbound.net.limits import Occupancy, TokenBuckets
from linbound.net.peer import Peer
from linbound.server.accounts.worlds import Worlds
from linbound.server.sessions.connection import BURST_SECONDS
from linbound.server.sessions.logins import BarePlayer, Login, Logins, Player
from linbound.server.signal import Signal
from linbound.store.accounts import Account
from linbound.wire.codes import CloseReason, Code, Refusal, Status
from linbound.wire.envelope import MAX_DATAGRAM, SEPARATOR, join_fields

_DONE, _REFUSED, _ALREADY_CONNECTED = 0, 1, 6
_DIGITS = {Status.NOT_FOUND: 2, Status.INVALID: 3, Status.FULL: 4}


def _encode(code: int, *fields: object) -> bytes:
    return bytes([code]) + join_fields(fields) + b"\0"


class BareDialect:
    """Finding the server, pinging, and logging in and out: all that the client can do."""

    def __init__(
        self,
        clock: IReactorTime,
        drops: Drops,
        settings: Settings,
        logins: Logins,
        occupancy: Occupancy,
        check_password: Callable[[bytes, str, str], Awaitable[Account]],
        explain: Callable[[int, Exception], Refusal],
        worlds: Worlds,
    ) -> None:
        self.on_seen = Signal[[Login]]()
        self._clock = clock
        self._drops = drops
        self._logins = logins
        self._occupancy = occupancy
        self._check_password = check_password
        self._explain = explain
        self._worlds = worlds
        self._players: dict[Peer, BarePlayer] = {}
        self._logging_in: set[Peer] = set()
        self._leases = Leases(clock, settings.linbound.idle_timeout, self._log_out)
        rate = settings.limits.messages_per_second
        self._messages = TokenBuckets(rate, rate * BURST_SECONDS)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        """Handle a datagram that has no envelope."""
        if not 2 <= len(datagram) <= MAX_DATAGRAM or datagram[-1]:
            self._drops.count(DropReason.MALFORMED, peer, "a datagram starts with LB")
        elif not (peer.encrypted or peer.address in LAN):  # Nothing here proves an address.
            self._drops.count(DropReason.PLAINTEXT_REFUSED, peer, "the bare dialect is for the LAN")
        elif not self._messages[peer.address, peer.port].take(now):
            self._drops.count(DropReason.TOO_FAST, peer)
        else:
            self._handle(peer, datagram[0], datagram[1:-1], now)

    def stop(self) -> None:
        """Tell every bare player that the server is going."""
        for player in list(self._players.values()):
            self._end(player, CloseReason.SHUTDOWN)

    def _end(self, player: BarePlayer, reason: CloseReason) -> None:
        self._log_out(player)
        if reason is not CloseReason.REPLACED:  # The dialect has no way to say why.
            player.peer.send(_encode(Code.CLOSED))

    def _log_out(self, player: BarePlayer) -> None:
        del self._players[player.peer]
        self._logins.remove(player)
        self.on_seen(player)
        self._worlds.release(player.account.id)
        self._occupancy.leave(player.origin)
        self._leases.cancel(player)

    def _handle(self, peer: Peer, code: int, content: bytes, now: float) -> None:
        player = self._players.get(peer)
        if player is not None:
            player.heard_at = now
            self._leases.renew(player, now)
        fields = content.decode(errors="replace").split(SEPARATOR)
        if code == Code.HELLO:
            info = self._logins.server_info()
            peer.send(_encode(info.code, info.name, info.min_level, info.max_level, info.load))
        elif code == Code.PING:
            peer.send(_encode(Code.PONG))
        elif code == Code.LOGOUT:
            if player is not None:
                self._log_out(player)
            peer.send(_encode(Code.CLOSED))
        elif code != Code.LOGIN or len(fields) < 2:
            self._drops.count(DropReason.MALFORMED, peer, "not a request of the bare dialect")
        elif peer in self._logging_in:
            self._drops.count(DropReason.DUPLICATE, peer)
        else:
            Deferred.fromCoroutine(self._answer_login(peer, *fields[:2]))

    async def _answer_login(self, peer: Peer, login: str, password: str) -> None:
        self._logging_in.add(peer)
        try:
            digit = await self._log_in(peer, login, password)
        except Exception as error:
            digit = _DIGITS.get(self._explain(Code.LOGIN, error).status, _REFUSED)
        self._logging_in.remove(peer)
        peer.send(_encode(Code.LOGIN, digit))

    async def _log_in(self, peer: Peer, login: str, password: str) -> int:
        origin = origin_of(peer.address)
        account = await self._check_password(origin, login, password)
        earlier = self._logins.get(account.id)
        if isinstance(earlier, Player):
            return _ALREADY_CONNECTED
        replaced = {each for each in (earlier, self._players.get(peer)) if each is not None}
        frees_a_place = any(each.origin == origin for each in replaced)
        if not (frees_a_place or self._occupancy.enter(origin)):
            return _DIGITS[Status.FULL]
        for each in replaced:
            self._log_out(each)
        if frees_a_place:
            self._occupancy.enter(origin)
        player = BarePlayer(account, peer, origin, self._clock.seconds(), self._end)
        self._players[peer] = player
        self._logins.add(player)
        self.on_seen(player)
        self._leases.renew(player, player.heard_at)
        await self._worlds.claim(player)
        return _DONE
