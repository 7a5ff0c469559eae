"""The dialect of upstream's C++ client: a code byte, the content and a NUL, with no envelope."""

from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred

from linbound.lobby.connection import BURST_SECONDS
from linbound.lobby.dispatch import Dispatcher
from linbound.lobby.players import BarePlayer, Player
from linbound.net.addresses import LAN, origin_of
from linbound.net.drops import Drop
from linbound.net.limits import TokenBuckets
from linbound.net.peer import Peer
from linbound.net.timers import Deadlines
from linbound.wire.codes import Code, Status
from linbound.wire.envelope import MAX_DATAGRAM, SEPARATOR, join_fields

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_DONE, _REFUSED, _ALREADY_CONNECTED = 0, 1, 6
_DIGITS = {Status.NOT_FOUND: 2, Status.INVALID: 3, Status.FULL: 4}


def _encode(code: int, *fields: object) -> bytes:
    return bytes([code]) + join_fields(fields) + b"\0"


class BareDialect:
    """Finding the server, pinging, and logging in and out: all that the client can do."""

    def __init__(self, lobby: "Lobby", dispatcher: Dispatcher) -> None:
        self._lobby = lobby
        self._drops = lobby.drops
        self._dispatcher = dispatcher
        self._players: dict[Peer, BarePlayer] = {}
        self._logging_in: set[Peer] = set()
        self._expiries = Deadlines(lobby.clock, 1, self._expire)
        rate = lobby.settings.limits.messages_per_second
        self._messages = TokenBuckets(rate, rate * BURST_SECONDS)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        """Handle a datagram that has no envelope."""
        if not 2 <= len(datagram) <= MAX_DATAGRAM or datagram[-1]:
            self._drops.count(Drop.MALFORMED, peer, "a datagram starts with LB")
        elif not (peer.encrypted or peer.address in LAN):  # Nothing here proves an address.
            self._drops.count(Drop.PLAINTEXT_REFUSED, peer, "the bare dialect is for the LAN")
        elif not self._messages[peer.address, peer.port].take(now):
            self._drops.count(Drop.TOO_FAST, peer)
        else:
            self._handle(peer, datagram[0], datagram[1:-1], now)

    def log_out(self, player: BarePlayer) -> None:
        """Take a bare player out of the lobby."""
        del self._players[player.peer]
        self._lobby.logins.remove(player)
        self._lobby.community.note_seen(player)
        self._lobby.community.courier.release(player.account.id)
        self._lobby.occupancy.leave(origin_of(player.peer.address))
        self._expiries.cancel(player)

    def dismiss(self, player: BarePlayer) -> None:
        """Log out a bare player who did not ask for it. The dialect has no way to say why."""
        self.log_out(player)
        player.peer.send(_encode(Code.CLOSED))

    def stop(self) -> None:
        """Tell every bare player that the server is going."""
        for player in list(self._players.values()):
            self.dismiss(player)

    def _handle(self, peer: Peer, code: int, content: bytes, now: float) -> None:
        player = self._players.get(peer)
        if player is not None:
            player.heard_at = now
        fields = content.decode(errors="replace").split(SEPARATOR)
        if code == Code.HELLO:
            info = self._lobby.server_info()
            peer.send(_encode(info.code, info.name, info.min_level, info.max_level, info.load))
        elif code == Code.PING:
            peer.send(_encode(Code.PONG))
        elif code == Code.LOGOUT:
            if player is not None:
                self.log_out(player)
            peer.send(_encode(Code.CLOSED))
        elif code != Code.LOGIN or len(fields) < 2:
            self._drops.count(Drop.MALFORMED, peer, "not a request of the bare dialect")
        elif peer in self._logging_in:
            self._drops.count(Drop.DUPLICATE, peer)
        else:
            Deferred.fromCoroutine(self._answer_login(peer, *fields[:2]))

    async def _answer_login(self, peer: Peer, login: str, password: str) -> None:
        self._logging_in.add(peer)
        try:
            digit = await self._log_in(peer, login, password)
        except Exception as error:
            digit = _DIGITS.get(self._dispatcher.explain(Code.LOGIN, error).status, _REFUSED)
        self._logging_in.remove(peer)
        peer.send(_encode(Code.LOGIN, digit))

    async def _log_in(self, peer: Peer, login: str, password: str) -> int:
        lobby, origin = self._lobby, origin_of(peer.address)
        if lobby.stopping:  # Or a stream of logins could keep the store from finishing.
            return _REFUSED
        account = await lobby.credentials.check_password(origin, login, password)
        account = await lobby.credentials.enter_without_ticket(origin, account)
        lobby.check_entry(account.points, account)
        earlier = lobby.logins.get(account.id)
        if isinstance(earlier, Player):
            return _ALREADY_CONNECTED
        replaced = {each for each in (earlier, self._players.get(peer)) if each is not None}
        frees_a_place = any(origin_of(each.peer.address) == origin for each in replaced)
        if not (frees_a_place or lobby.occupancy.enter(origin)):
            return _DIGITS[Status.FULL]
        for each in replaced:
            self.log_out(each)
        if frees_a_place:
            lobby.occupancy.enter(origin)
        player = BarePlayer(account, peer, lobby.clock.seconds())
        self._players[peer] = player
        lobby.logins.add(player)
        lobby.community.note_seen(player)
        self._expire([player], player.heard_at)
        await lobby.community.courier.claim(player)
        return _DONE

    def _expire(self, players: list[BarePlayer], now: float) -> None:
        for player in players:
            idle_at = player.heard_at + self._lobby.settings.linbound.idle_timeout
            if idle_at <= now:
                self.log_out(player)
            else:
                self._expiries.wake_by(player, idle_at)
