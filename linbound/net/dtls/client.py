"""The client's end of DTLS."""

from collections.abc import Callable
from typing import Any

from OpenSSL import SSL
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall

from linbound.net.dialing import Link, Unreachable
from linbound.net.dtls.association import Association, AssociationEnded
from linbound.net.dtls.records import MTU
from linbound.net.peer import Peer, Receiver

# RFC 6347 section 4.2.4.1 advises a second, which a player would notice at every lost datagram.
FIRST_RETRANSMIT_SECONDS = 0.25


class HandshakeFailed(Unreachable):
    """The server, or someone in its name, broke off the handshake."""


class DTLSLink(Link, Receiver):
    """An association over a link of its own. It delivers nothing until it is given a receiver."""

    carrier = "dtls"
    encrypted = True

    def __init__(
        self, clock: Any, connection: SSL.Connection, open_path: Callable[[Receiver], Link]
    ) -> None:
        self._path = open_path(self)
        super().__init__(self._path.address, self._path.port)
        connection.set_ciphertext_mtu(MTU)
        connection.set_connect_state()
        self.connection = connection
        self.receiver: Receiver | None = None
        self._association = Association(connection, self._path.send)
        self._finished: Deferred[None] = Deferred()
        self._clock = clock
        self._timer: IDelayedCall | None = None

    async def shake_hands(self) -> None:
        """Finish the handshake or raise HandshakeFailed. The caller sets the deadline."""
        self._association.start()
        self._timer = self._retransmit_after(FIRST_RETRANSMIT_SECONDS)
        try:
            await self._finished
        finally:
            self._timer.cancel()
            self._timer = None

    def send(self, datagram: bytes) -> None:
        if not self.closed:
            self._association.send(datagram)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._association.close()
            self._path.close()

    def flush(self) -> None:
        if self.receiver is not None:
            self.receiver.flush()

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        flights = self._association.flights
        try:
            payloads = self._association.receive(datagram)
        except AssociationEnded as ended:
            self.close()
            if not self._finished.called:
                self._finished.errback(
                    HandshakeFailed(f"The handshake with {self} failed: {ended}.")
                )
            return
        if self._timer is not None and self._association.flights > flights:
            self._timer.cancel()
            self._timer = self._retransmit_after(FIRST_RETRANSMIT_SECONDS)
        if self._association.established and not self._finished.called:
            self._finished.callback(None)
        for payload in payloads:
            if self.receiver is not None and not self.closed:
                self.receiver.datagram_received(self, payload, now)

    def _retransmit_after(self, seconds: float) -> IDelayedCall:
        """The wait doubles each time that a flight goes unanswered."""

        def retransmit() -> None:
            self._timer = self._retransmit_after(2 * seconds)
            self._association.retransmit()

        timer: IDelayedCall = self._clock.callLater(seconds, retransmit)
        return timer
