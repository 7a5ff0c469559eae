"""One DTLS association, for either end. It has no socket and no timer."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from OpenSSL import SSL

from linbound.net.contexts import LARGEST_RECORD, describe_error
from linbound.net.dtls import records

_LARGEST_FLIGHT = 1 << 17
_RECORD_OVERHEAD = 128  # More than any cipher adds.
_MAX_REPEATS = 32


class AssociationEnded(Exception):
    """The peer closed the association, or the handshake failed."""


def new_connection(context: SSL.Context) -> SSL.Connection:
    """A connection on memory BIOs that keeps its handshake records within the MTU."""
    connection = SSL.Connection(context)
    connection.set_ciphertext_mtu(records.MTU)
    return connection


class Association:
    """Calls `transmit` with each datagram for the network."""

    __slots__ = ("_flight", "_repeats", "_transmit", "connection", "established", "flights")

    def __init__(self, connection: SSL.Connection, transmit: Callable[[bytes], None]) -> None:
        self.connection = connection
        self.established = False
        self.flights = 0
        """How many flights this end has sent in answer to the other's."""
        self._transmit = transmit
        self._flight: Sequence[bytes] = ()
        self._repeats = 0

    def send(self, payload: bytes) -> None:
        """Encrypt and transmit one datagram. One that fits no record is lost."""
        connection, size = self.connection, len(payload)
        if 0 < size <= LARGEST_RECORD:
            try:
                connection.send(payload)
            except SSL.Error:  # The peer asked for smaller records (RFC 6066).
                return
            self._transmit(connection.bio_read(size + _RECORD_OVERHEAD))

    def receive(self, datagram: bytes) -> list[bytes]:
        """Return the payloads in a datagram, or raise AssociationEnded. Junk gives none."""
        connection, size = self.connection, len(datagram)
        # Nearly every datagram is one record of data, and needs no second, failing `recv`.
        if (
            self.established
            and not self._flight
            and size > records.HEADER_SIZE
            and datagram[0] == records.APPLICATION_DATA
            and size == records.HEADER_SIZE + (datagram[11] << 8 | datagram[12])
        ):
            connection.bio_write(datagram)
            try:
                return [connection.recv(size)]
            except SSL.WantReadError:
                return []
            except SSL.Error as error:
                raise AssociationEnded(describe_error(error)) from None

        was_established, payloads = self.established, []
        for record in records.split(datagram):
            # Anyone can forge an unprotected record, so an established association reads none.
            if not self.established or records.is_protected(record):
                connection.bio_write(record)
                payloads += self._advance()
        sent = self._send_flight()
        self.flights += sent
        if payloads:
            self._flight = ()  # The peer has finished its handshake too.
        elif was_established and not sent:
            self._repeat_flight()  # Our last flight has no timer; the peer's repeat asks for it.
        return payloads

    def start(self) -> None:
        """Send this end's first flight, or raise AssociationEnded."""
        self._advance()
        self._send_flight()

    def retransmit(self) -> None:
        """Send the last flight again.

        OpenSSL does so only when its own timer, which follows the wall clock and starts at a whole
        second, has run out. Until then we repeat the same records.
        """
        with suppress(SSL.Error):
            self.connection.DTLSv1_handle_timeout()
        if not self._send_flight():
            self._repeat_flight()

    def close(self) -> None:
        """Send close_notify, if there is anyone to tell."""
        if self.established:
            with suppress(SSL.Error):
                self.connection.shutdown()
            self._send_flight()

    def _advance(self) -> list[bytes]:
        payloads = []
        try:
            if not self.established:
                self.connection.do_handshake()
                self.established = True
                self._flight = ()  # It has been answered.
            while True:
                payloads.append(self.connection.recv(LARGEST_RECORD))
        except SSL.WantReadError:
            return payloads
        except SSL.Error as error:
            self._send_flight()  # The alert that says why.
            raise AssociationEnded(describe_error(error)) from None

    def _send_flight(self) -> bool:
        try:
            self._flight = records.into_datagrams(self.connection.bio_read(_LARGEST_FLIGHT))
        except SSL.WantReadError:
            return False
        for datagram in self._flight:
            self._transmit(datagram)
        return True

    def _repeat_flight(self) -> None:
        if self._flight and self._repeats < _MAX_REPEATS:
            self._repeats += 1
            for datagram in self._flight:
                self._transmit(datagram)
