"""Turns a UDP port's DTLS datagrams into encrypted peers for a service."""

from collections.abc import Callable

from OpenSSL import SSL
from twisted.internet.interfaces import IReactorTime

from linbound.net.drops import DropReason, Drops
from linbound.net.dtls import records
from linbound.net.dtls.association import Association, AssociationEnded
from linbound.net.dtls.cookies import CookieVerifier
from linbound.net.limiter import ConnectionLimiter, LimitedPeer
from linbound.net.peer import Peer, Receiver
from linbound.net.timers import Deadlines

_FIRST_RETRANSMIT_SECONDS = 1  # It then doubles, as RFC 6347 section 4.2.4.1 says.
# OpenSSL keeps records that come early, and makes room for all of a message at its first fragment.
MAX_HANDSHAKE_RECORDS = 64
MAX_HANDSHAKE_MESSAGE = 4096


class DTLSPeer(LimitedPeer):
    """One association."""

    __slots__ = ("_server", "association", "path", "random", "records", "retransmit_after")

    carrier = "dtls"

    def __init__(
        self,
        server: "DTLSServer",
        path: Peer,
        connection: SSL.Connection,
        random: bytes,
        now: float,
    ) -> None:
        super().__init__(path.address, path.port, now)
        self._server = server
        self.path = path
        self.random = random
        self.retransmit_after = _FIRST_RETRANSMIT_SECONDS
        self.records = 0  # Taken during the handshake.
        self.association: Association | None = Association(connection, path.send)

    @property
    def is_read_late(self) -> bool:
        return self.path.is_read_late

    def send(self, datagram: bytes) -> None:
        self.send_all([datagram])

    def send_all(self, datagrams: list[bytes]) -> bool:
        if (association := self.association) is not None:
            for datagram in datagrams:
                association.send(datagram)
        return True

    def close(self) -> None:
        if self.association is not None:
            # A service may hold a closed peer for minutes, so OpenSSL's buffers go now.
            association, self.association, self.closed = self.association, None, True
            association.close()
            self._server.forget(self)


class DTLSServer(Receiver):
    """Receives from UDP, and delivers to a service.

    An address may have an established association and a handshake at once, as when a client
    restarts on the same port. The new one replaces the old only when it has finished.
    """

    def __init__(
        self,
        clock: IReactorTime,
        current_context: Callable[[], SSL.Context],
        service: Receiver,
        limiter: ConnectionLimiter,
        drops: Drops,
        idle_timeout: float,
    ) -> None:
        self._service = service
        self._limiter = limiter
        self._drops = drops
        self._idle_timeout = idle_timeout
        self._cookie_verifier = CookieVerifier(current_context)
        self._established: dict[Peer, DTLSPeer] = {}
        self._handshaking: dict[Peer, DTLSPeer] = {}
        self._retransmissions = Deadlines(clock, 0.1, self._timed_out)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        established = self._established.get(peer)
        if established is not None and datagram[0] == records.APPLICATION_DATA:
            self._feed(established, datagram, now)
            return
        handshaking = self._handshaking.get(peer)
        if max(records.claimed_lengths(datagram), default=0) > MAX_HANDSHAKE_MESSAGE:
            self._drops.count(DropReason.BAD_RECORD, peer, "a handshake message is too long")
        elif random := records.client_random(datagram):
            if handshaking and handshaking.random == random:
                self._feed(handshaking, datagram, now)
                self._retransmit(handshaking, now)
            elif established and established.random == random:
                self._drops.count(DropReason.DUPLICATE, peer)
            else:
                self._handle_hello(peer, datagram, random, now)
        elif established and datagram[0] == records.ALERT and records.is_protected(datagram):
            self._feed(established, datagram, now)
        elif newest := handshaking or established:
            self._feed(newest, datagram, now)
        else:
            self._drops.count(DropReason.NO_ASSOCIATION, peer)

    def flush(self) -> None:
        self._service.flush()

    def stop(self) -> None:
        """Close every association."""
        for peer in *self._established.values(), *self._handshaking.values():
            peer.close()

    def forget(self, peer: DTLSPeer) -> None:
        """Called by a peer that has closed."""
        for table in self._established, self._handshaking:
            if table.get(peer.path) is peer:
                del table[peer.path]
                self._retransmissions.cancel(peer)
                self._limiter.remove(peer)
                self._service.peer_closed(peer)

    def _handle_hello(self, path: Peer, datagram: bytes, random: bytes, now: float) -> None:
        hello = next(records.split(datagram), datagram)
        try:
            connection = self._cookie_verifier.verify(path, hello, random, now)
        except SSL.Error:
            self._drops.count(DropReason.BAD_RECORD, path, "not a ClientHello")
            return
        if connection is None:
            return
        if abandoned := self._handshaking.get(path):
            abandoned.close()
        peer = DTLSPeer(self, path, connection, random, now)
        if self._limiter.admit(peer, now):
            self._handshaking[path] = peer
            self._retransmissions.wake_by(peer, now + peer.retransmit_after)
            assert peer.association is not None
            try:
                peer.association.start()
            except AssociationEnded as ended:
                self._ended(peer, ended)
            if rest := datagram[len(hello) :]:  # More fragments of the hello.
                self._feed(peer, rest, now)

    def _feed(self, peer: DTLSPeer, datagram: bytes, now: float) -> None:
        association = peer.association
        if association is None:
            return
        was_established = association.established
        if not was_established:
            peer.records += len(list(records.split(datagram)))
            if peer.records > MAX_HANDSHAKE_RECORDS:
                self._ended(peer, AssociationEnded("too many records"))
                return
        try:
            payloads = association.receive(datagram)
        except AssociationEnded as ended:
            self._ended(peer, ended)
            return
        if not was_established:
            if association.established:
                self._promote(peer, now)
        elif not payloads:
            self._drops.count(DropReason.BAD_RECORD, peer, "forged, damaged or repeated")
        for payload in payloads:
            peer.heard_at, peer.idle_timeout = now, self._idle_timeout
            self._service.datagram_received(peer, payload, now)

    def _promote(self, peer: DTLSPeer, now: float) -> None:
        if replaced := self._established.get(peer.path):
            # The new client would take a close_notify under the old keys for junk, or worse.
            replaced.association, replaced.closed = None, True
            self.forget(replaced)
        self._established[peer.path] = self._handshaking.pop(peer.path)
        self._retransmissions.cancel(peer)
        self._limiter.established(peer, now)

    def _ended(self, peer: DTLSPeer, ended: AssociationEnded) -> None:
        if self._handshaking.get(peer.path) is peer:
            self._drops.count(DropReason.HANDSHAKE_FAILED, peer, str(ended))
        peer.close()

    def _timed_out(self, peers: list[DTLSPeer], now: float) -> None:
        for peer in peers:
            peer.retransmit_after *= 2
            self._retransmit(peer, now)

    def _retransmit(self, peer: DTLSPeer, now: float) -> None:
        if peer.association is not None and not peer.association.established:
            peer.association.retransmit()
            self._retransmissions.cancel(peer)
            self._retransmissions.wake_by(peer, now + peer.retransmit_after)
