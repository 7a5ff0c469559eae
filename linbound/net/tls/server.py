"""Turns TLS connections into encrypted peers for a service."""

from collections.abc import Callable
from functools import partial
from ssl import SSLContext
from typing import Any

from twisted.internet.protocol import Factory

from linbound.net.addresses import parse_address
from linbound.net.drops import DropReason, Drops
from linbound.net.limiter import ConnectionLimiter, LimitedPeer
from linbound.net.peer import Receiver
from linbound.net.poller import batches_for
from linbound.net.stream import accepting
from linbound.net.tls.framing import MAX_FRAME, FramedStream


class TLSPeer(FramedStream, LimitedPeer):
    """One connection."""

    carrier = "tls"

    def __init__(self, server: "TLSServer", address: Any) -> None:
        LimitedPeer.__init__(
            self, parse_address(address.host), address.port, server.clock.seconds()
        )
        FramedStream.__init__(self, server.secure)
        self._server = server

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self.hang_up()
            self._server.peers.remove(self)
            self._server.limiter.remove(self)
            self._server.service.peer_closed(self)

    def handshake_finished(self) -> None:
        self._server.limiter.established(self, self._server.clock.seconds())
        self.join(self._server.batches)

    def frame_received(self, datagram: bytes) -> None:
        server = self._server
        now = server.batches.begin()
        if not self.congested:  # A peer that never reads is as good as idle.
            self.heard_at, self.idle_timeout = now, server.idle_timeout
        server.batches.deliver(self, datagram, now)

    def frame_dropped(self, reason: DropReason) -> None:
        rule = f"a frame has 1 to {MAX_FRAME} bytes" if reason is DropReason.BAD_FRAME else ""
        self._server.drops.count(reason, self, rule)

    def ended(self, cause: str) -> None:
        if not self.established:
            self._server.drops.count(DropReason.HANDSHAKE_FAILED, self, cause)
        self.close()


class TLSServer(Factory):
    """The factory for a listening TCP port."""

    noisy = False

    def __init__(
        self,
        clock: Any,
        current_context: Callable[[], SSLContext],
        service: Receiver,
        limiter: ConnectionLimiter,
        drops: Drops,
        idle_timeout: float,
    ) -> None:
        self.clock = clock
        self.secure = partial(accepting, current_context)
        self.service = service
        self.limiter = limiter
        self.drops = drops
        self.idle_timeout = idle_timeout
        self.batches = batches_for(clock, service, drops)
        self.peers: set[TLSPeer] = set()

    def logPrefix(self) -> str:
        return "tls"

    def buildProtocol(self, addr: Any) -> TLSPeer | None:
        peer = TLSPeer(self, addr)
        if not self.limiter.admit(peer, peer.heard_at):
            return None
        self.peers.add(peer)
        return peer

    def stop(self) -> None:
        """Close every connection."""
        for peer in list(self.peers):
            peer.close()
        self.batches.stop()
