"""The end of a bridge on the joining network, where it stands in for the host's servers."""

from contextlib import ExitStack, closing, suppress
from typing import NoReturn

from OpenSSL import SSL
from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.task import deferLater

from linbound.config import LimitsSettings
from linbound.net.addresses import LAN
from linbound.net.broadcast import Broadcast, Echoes
from linbound.net.dialing import Link, Unreachable
from linbound.net.drops import DropReason
from linbound.net.dtls.client import DTLSLink, HandshakeFailed
from linbound.net.gateways import Gateways, PlaintextPeers
from linbound.net.peer import Peer, Receiver
from linbound.net.sockets import CannotListen, bind_all, udp_socket
from linbound.net.timers import repeating
from linbound.net.udp import UDPPort
from linbound.winter.audience import WinterAudience
from linbound.winter.bridge.bridge_socket import RETRY_SECONDS, BridgeSocket
from linbound.winter.bridge.codec import BridgeKind, PublicAddress
from linbound.winter.bridge.tunnel import PING, PONG, Bridge, describe_way
from linbound.winter.screening import read_news, read_request

PUNCH_SECONDS = 3
RELAY_SECONDS = 6
_MISSED_PINGS = 4


async def join(bridge: Bridge) -> NoReturn:
    """Carry this LAN's archers to the host until cancelled.

    Raises Unreachable if the first attempt fails. A link that is lost later is made again.
    """
    with ExitStack() as stack:
        archers = _open_lan(bridge, stack)
        socket = await BridgeSocket.open(
            bridge.reactor, bridge.invitation, BridgeKind.JOIN, bridge.drops
        )
        stack.callback(socket.close)
        caller = _Caller(bridge, socket, archers)
        await caller.connect()
        while True:
            await caller.keep_alive()
            bridge.report("Lost the host. Trying again; Ctrl-C stops.")
            while archers.tunnel is None:
                await deferLater(bridge.reactor, bridge.keepalive)
                with suppress(Unreachable):
                    await caller.connect()


def _open_lan(bridge: Bridge, stack: ExitStack) -> "_Archers":
    lan, reactor, drops = bridge.lan, bridge.reactor, bridge.drops
    broadcast = stack.enter_context(closing(Broadcast(lan.broadcast, lan.broadcast_port, drops)))
    broadcast.check_route()
    try:
        udp = stack.enter_context(bind_all(udp_socket, ["0.0.0.0"], lan.port)[0])
    except CannotListen as error:
        advice = " Stop this machine's winter server or bridge." if error.busy else ""
        raise Unreachable(f"The bridge {error}.{advice}") from None
    archers = _Archers(bridge, WinterAudience(reactor, LimitsSettings(), drops, broadcast))
    stack.callback(archers.audience.dismiss)
    port = UDPPort(reactor, udp, archers, PlaintextPeers(LAN, Gateways(reactor)), drops)
    port.start()
    stack.callback(port.stop)
    return archers


class _Archers(Receiver):
    """Requests come from the LAN and go into the tunnel."""

    def __init__(self, bridge: Bridge, audience: WinterAudience) -> None:
        self.audience = audience
        self.tunnel: Link | None = None
        self._drops = bridge.drops
        self._echoes = Echoes()

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        request = read_request(peer, datagram, self._drops)
        if request is None or not self.audience.admit(peer, request.game, now):
            return
        # A request that other bridges have carried round to this LAN must not cross again.
        if self._echoes.is_echo(datagram, (peer.address, peer.port), now):
            self._drops.count(DropReason.DUPLICATE, peer)
        elif self.tunnel is not None:
            self.tunnel.send(datagram)


class _Caller(Receiver):
    """Makes the tunnel and keeps it open. News comes out of it and goes to the LAN."""

    def __init__(self, bridge: Bridge, socket: BridgeSocket, archers: _Archers) -> None:
        self._bridge = bridge
        self._socket = socket
        self._archers = archers
        self._context = bridge.invitation.guest_context()
        self._unanswered = 0

    async def connect(self) -> None:
        """Punch, or else use the relay, or raise Unreachable."""
        host = (await self._socket.register()).endpoint
        # The host punches each time we register. Our hellos are our own punches.
        with repeating(self._bridge.reactor, RETRY_SECONDS, self._socket.renew):
            for relayed, seconds in (False, PUNCH_SECONDS), (True, RELAY_SECONDS):
                with suppress(TimeoutError, HandshakeFailed):
                    self._archers.tunnel = await self._shake_hands(host, relayed, seconds)
                    self._bridge.report(f"Joined {host.address} {describe_way(relayed)}.")
                    return
        raise Unreachable("The host does not answer. Is its bridge still running?")

    async def keep_alive(self) -> None:
        """Return when the host has closed the tunnel or stopped answering."""
        tunnel, self._unanswered = self._archers.tunnel, 0
        assert tunnel is not None
        with closing(tunnel):
            while not tunnel.closed and self._unanswered < _MISSED_PINGS:
                self._unanswered += 1
                tunnel.send(PING)
                self._socket.renew()
                await deferLater(self._bridge.reactor, self._bridge.keepalive)
        self._archers.tunnel = None

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        self._unanswered = 0
        if datagram != PONG and (news := read_news(peer, datagram, self._bridge.drops)):
            self._archers.audience.tell(news.game, datagram)

    async def _shake_hands(self, host: PublicAddress, relayed: bool, seconds: float) -> Link:
        def open_path(records: Receiver) -> Link:
            path = self._socket.path(host, relayed)
            path.receiver = records
            return path

        reactor = self._bridge.reactor
        tunnel = DTLSLink(reactor, SSL.Connection(self._context), open_path)
        try:
            await Deferred.fromCoroutine(tunnel.shake_hands()).addTimeout(seconds, reactor)
        except BaseException:
            tunnel.close()
            raise
        tunnel.receiver = self
        return tunnel
