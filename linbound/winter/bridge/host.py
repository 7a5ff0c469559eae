"""The end of a bridge on the network where the games are."""

from collections.abc import Callable, Collection
from contextlib import ExitStack, closing
from typing import NoReturn

from twisted.internet.task import deferLater

from linbound.net.drops import DropReason
from linbound.net.dtls.server import DTLSPeer, DTLSServer
from linbound.net.limiter import ConnectionLimiter
from linbound.net.limits import TokenBucket
from linbound.net.peer import Peer, Receiver
from linbound.winter.bridge.bridge_socket import BridgePath, BridgeSocket
from linbound.winter.bridge.codec import BridgeKind
from linbound.winter.bridge.rendezvous import MAX_GUESTS
from linbound.winter.bridge.tunnel import MAX_KEEPALIVE_SECONDS, PING, PONG, Bridge, describe_way
from linbound.winter.screening import read_news, read_request

REQUESTS_PER_SECOND = 200
_IDLE_SECONDS = 3 * MAX_KEEPALIVE_SECONDS
_ASSOCIATIONS = 8 * MAX_GUESTS  # Each attempt of each guest may leave one behind for a while.


async def host(bridge: Bridge, ready: Callable[[], None]) -> NoReturn:
    """Call `ready` once guests can join, and serve them until cancelled. May raise Unreachable."""
    reactor, drops = bridge.reactor, bridge.drops
    with ExitStack() as stack:
        guests = _Guests(bridge)
        stack.enter_context(closing(guests.lan))
        socket = await BridgeSocket.open(reactor, bridge.invitation, BridgeKind.HOST, drops)
        stack.callback(socket.close)
        context = bridge.invitation.host_context()
        limiter = ConnectionLimiter(reactor, drops, _ASSOCIATIONS, MAX_GUESTS * 2)
        tunnels = DTLSServer(reactor, lambda: context, guests, limiter, drops, _IDLE_SECONDS)
        stack.callback(tunnels.stop)
        socket.receiver, socket.introduced = tunnels, socket.punch
        await socket.register()
        ready()
        while True:
            await deferLater(reactor, bridge.keepalive)
            socket.renew()
            guests.forget_the_departed()


class _Guests(Receiver):
    """Requests come out of the tunnels and go to the LAN's servers."""

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self._present: dict[Peer, TokenBucket] = {}
        self.lan = bridge.lan.link(bridge.reactor, _News(bridge, self._present), bridge.drops)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        drops = self._bridge.drops
        if peer not in self._present:
            assert isinstance(peer, DTLSPeer) and isinstance(peer.path, BridgePath)
            self._present[peer] = TokenBucket(REQUESTS_PER_SECOND, REQUESTS_PER_SECOND)
            self._bridge.report(f"{peer.address} joined {describe_way(peer.path.relayed)}.")
        if datagram == PING:
            peer.send(PONG)
        elif not self._present[peer].take(now):
            drops.count(DropReason.TOO_FAST, peer)
        elif read_request(peer, datagram, drops):
            self.lan.send(datagram)

    def forget_the_departed(self) -> None:
        for peer in [each for each in self._present if each.closed]:
            del self._present[peer]
            self._bridge.report(f"{peer.address} left.")


class _News(Receiver):
    """News comes from the LAN, whose link has removed echoes, and goes into every tunnel."""

    def __init__(self, bridge: Bridge, guests: Collection[Peer]) -> None:
        self._drops = bridge.drops
        self._guests = guests

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        if read_news(peer, datagram, self._drops):
            for guest in self._guests:
                guest.send(datagram)
