"""What both ends of a TLS connection do.

Twisted's TLS wrapper spends a timer, four copies and two changes to the poller on every small
datagram. Here Twisted only makes and closes the TCP connection, and OpenSSL uses its socket.
"""

from collections.abc import Callable
from contextlib import suppress
from socket import socket
from typing import Any

from OpenSSL import SSL
from twisted.internet.interfaces import IReadWriteDescriptor
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from linbound.net.contexts import LARGEST_RECORD, describe_error

MAX_FRAME = 4096
MAX_BACKLOG = 64 << 10


@implementer(IReadWriteDescriptor)
class Frames(Protocol):
    """Datagrams on a TLS stream. For a slow reader they are lost, not queued, as on any network."""

    transport: Any

    def __init__(self, secure: Callable[[socket], SSL.Connection]) -> None:
        self.established = False
        self.congested = False
        self._secure = secure
        self._tls: SSL.Connection | None = None
        self._partial_frame = b""
        self._backlog = b""

    def handshake_finished(self) -> None:
        """Frames may now be sent."""

    def frame_received(self, datagram: bytes) -> None:
        """Handle one datagram."""

    def bad_frame(self) -> None:
        """A length was out of range, so the connection is about to end."""

    def ended(self, cause: str) -> None:
        """The peer or the network ended the connection. Not called after `hang_up`."""

    def send(self, datagram: bytes) -> None:
        """Send one datagram, unless it fits no frame or the peer is too far behind."""
        tls, size = self._tls, len(datagram)
        if tls is None or self.congested or not 0 < size <= MAX_FRAME:
            return
        frame = size.to_bytes(2) + datagram
        if not self._backlog:
            try:
                if not (frame := frame[tls.send(frame) :]):
                    return
            except SSL.Error:
                pass  # Full or broken. `doWrite` tells which, outside the caller's work.
            self.transport.reactor.addWriter(self)
        self._backlog += frame
        self.congested = len(self._backlog) >= MAX_BACKLOG

    def hang_up(self) -> None:
        """Close at once. A peer that has kept up gets all that was sent, and close_notify."""
        tls, self._tls = self._tls, None
        if tls is not None:
            with suppress(SSL.Error):
                tls.shutdown()
            self._partial_frame = self._backlog = b""
            self.transport.reactor.removeReader(self)
            self.transport.reactor.removeWriter(self)
            self.transport.connectionLost(connectionDone)

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.stopReading()
        self._tls = self._secure(self.transport.getHandle())
        self.transport.reactor.addReader(self)
        self.doRead()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._end("the connection was lost")

    def fileno(self) -> int:
        descriptor: int = self.transport.fileno()
        return descriptor

    def doRead(self) -> None:
        """Read one record. OpenSSL leaves the next in the socket, so the reactor calls again."""
        if (tls := self._tls) is None:
            return
        try:
            if self.established:
                data = tls.recv(LARGEST_RECORD)
            else:
                tls.do_handshake()
        except SSL.WantReadError:
            pass
        except SSL.WantWriteError:
            self._wait_for_room()
        except SSL.Error as error:
            self._end(describe_error(error))
        else:
            if self.established:
                self._unframe(self._partial_frame + data)
            else:
                self.established = True
                self.handshake_finished()

    def doWrite(self) -> None:
        if (tls := self._tls) is None:
            return
        try:
            while self._backlog:
                self._backlog = self._backlog[tls.send(self._backlog) :]
        except SSL.WantWriteError:
            pass
        except SSL.Error as error:
            self._end(describe_error(error))
        else:
            self.congested = False
            self.transport.reactor.removeWriter(self)
            self.transport.reactor.addReader(self)
            self.doRead()

    def _wait_for_room(self) -> None:
        """OpenSSL has something of its own to send, and reads nothing until it has."""
        self.transport.reactor.addWriter(self)
        self.transport.reactor.removeReader(self)

    def _unframe(self, data: bytes) -> None:
        start = 0
        while self._tls is not None and start + 2 <= len(data):
            size = data[start] << 8 | data[start + 1]
            if not 0 < size <= MAX_FRAME:
                self.bad_frame()
                self._end("it sent a bad frame")
                return
            end = start + 2 + size
            if end > len(data):
                break
            self.frame_received(data[start + 2 : end])
            start = end
        self._partial_frame = data[start:]

    def _end(self, cause: str) -> None:
        if self._tls is not None:
            self.hang_up()
            self.ended(cause)
