"""Turns TLS connections into encrypted peers for a service."""

from collections.abc import Callable
from functools import partial
from typing import Any

from OpenSSL import SSL
from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory

from linbound.net.addresses import parse_address
from linbound.net.drops import Drop, Drops
from linbound.net.limiter import ConnectionLimiter, SecurePeer
from linbound.net.peer import Receiver
from linbound.net.poller import batches_for
from linbound.net.stream import accepting
from linbound.net.tls.framing import MAX_FRAME, Frames


class TLSPeer(SecurePeer):
    """One connection."""

    __slots__ = ("_server", "frames")

    carrier = "tls"

    def __init__(self, server: "TLSServer", address: Any, now: float) -> None:
        super().__init__(parse_address(address.host), address.port, now)
        self._server = server
        self.frames: Frames | None = None

    def send(self, datagram: bytes) -> None:
        if self.frames is None:
            return
        if self.frames.congested:
            self._server.drops.count(Drop.SLOW_READER, self)
        else:
            self.frames.send(datagram)

    def close(self) -> None:
        if self.frames is not None:
            frames, self.frames, self.closed = self.frames, None, True
            self._server.forget(self)
            frames.hang_up()


class _ServerFrames(Frames):
    def __init__(self, server: "TLSServer", peer: TLSPeer) -> None:
        super().__init__(server.secure)
        self._server = server
        self._peer = peer

    def handshake_finished(self) -> None:
        self._server.limiter.established(self._peer, self._server.clock.seconds())
        self.join(self._server.batches)

    def frame_received(self, datagram: bytes) -> None:
        self._server.deliver(self._peer, datagram)

    def bad_frame(self) -> None:
        self._server.drops.count(Drop.BAD_FRAME, self._peer, f"a frame has 1 to {MAX_FRAME} bytes")

    def ended(self, cause: str) -> None:
        if not self.established:
            self._server.drops.count(Drop.HANDSHAKE_FAILED, self._peer, cause)
        self._peer.close()


class TLSServer(Factory):
    """The factory for a listening TCP port."""

    noisy = False

    def __init__(
        self,
        clock: Any,
        current_context: Callable[[], SSL.Context],
        service: Receiver,
        limiter: ConnectionLimiter,
        drops: Drops,
        idle_timeout: float,
    ) -> None:
        self.clock = clock
        self.limiter = limiter
        self.drops = drops
        self.batches = batches_for(clock, service, drops)
        self._service = service
        self._idle_timeout = idle_timeout
        self.secure = partial(accepting, current_context)
        self._connected: set[TLSPeer] = set()

    def logPrefix(self) -> str:
        return "tls"

    def buildProtocol(self, addr: IAddress | None) -> Frames | None:
        peer = TLSPeer(self, addr, self.clock.seconds())
        if not self.limiter.admit(peer, peer.heard_at):
            return None
        self._connected.add(peer)
        peer.frames = _ServerFrames(self, peer)
        return peer.frames

    def forget(self, peer: TLSPeer) -> None:
        """Called by a peer that has closed."""
        self._connected.remove(peer)
        self.limiter.remove(peer)
        self._service.peer_closed(peer)

    def deliver(self, peer: TLSPeer, datagram: bytes) -> None:
        """Pass a datagram on."""
        now = self.batches.begin()
        if not (peer.frames and peer.frames.congested):  # One that never reads is as good as idle.
            peer.heard_at, peer.patience = now, self._idle_timeout
        self.batches.deliver(peer, datagram)

    def stop(self) -> Deferred[Any]:
        """Close every connection."""
        for peer in list(self._connected):
            peer.close()
        self.batches.stop()
        return succeed(None)
