"""A transport for TCP, with or without TLS, that uses its socket directly.

Twisted's transport and TLS wrapper spend a timer, four copies and two changes to the poller on
every small write. Here Twisted only makes and closes the connection.
"""

import ssl
from collections.abc import Callable, Iterable
from contextlib import suppress
from socket import socket
from typing import Any, Protocol, cast

from OpenSSL import SSL
from twisted.internet import protocol
from twisted.internet.interfaces import IConsumer, IPushProducer, IReadWriteDescriptor, ITransport
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from linbound.net.contexts import LARGEST_RECORD, describe_error

MAX_BACKLOG = 64 << 10


class TLS(Protocol):
    """OpenSSL on a socket, as both pyOpenSSL and the core of `ssl` present it."""

    def do_handshake(self) -> None: ...

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> int: ...

    def shutdown(self) -> object: ...


Secure = Callable[[socket], TLS]

_LOST = "the connection was lost"
_FAILED = OSError, SSL.Error
_WANT_READ = BlockingIOError, ssl.SSLWantReadError, SSL.WantReadError
_WANT_WRITE = BlockingIOError, ssl.SSLWantWriteError, SSL.WantWriteError


def accepting(current_context: Callable[[], ssl.SSLContext], tcp: socket) -> TLS:
    """The server's end of TLS on a socket, with the certificate now being served.

    This is the object inside an SSLSocket. The wrapper would take the descriptor away from
    Twisted, and its checks cost a tenth of a relayed message.
    """
    return cast(TLS, cast(Any, current_context())._wrap_socket(tcp, server_side=True))


class Watcher(Protocol):
    """Watches streams for data, in place of the reactor."""

    def addReader(self, stream: "Stream") -> None: ...

    def removeReader(self, stream: "Stream") -> None: ...


@implementer(ITransport, IConsumer, IPushProducer, IReadWriteDescriptor)
class Stream(protocol.Protocol):
    """A protocol to Twisted's connection below it, and a transport to whatever runs above.

    Whoever writes must stop while it is `congested`, or be registered as its producer.
    """

    transport: Any
    _send: Callable[[bytes], int]
    _receive: Callable[[int], bytes]

    def __init__(self, secure: Secure | None) -> None:
        self.established = secure is None
        self.congested = False
        self.disconnecting = False
        self._secure = secure
        self._open = False
        self._tls: TLS | None = None
        self._producer: Any = None
        self._streaming = True
        self._backlog = b""
        self._batches: Watcher | None = None
        self._watcher: Any = None
        self._pauses: tuple[str, ...] = ()

    def begin(self) -> None:
        """Make the first read, which also starts any handshake."""
        self.doRead()

    def handshake_finished(self) -> None:
        """TLS is ready for data."""

    def congestion_changed(self) -> None:
        """Pause or resume the producer."""
        if self._producer is not None and self._streaming:
            (self._producer.pauseProducing if self.congested else self._producer.resumeProducing)()

    def ended(self, cause: str) -> None:
        """The connection has ended, other than by `hang_up`."""

    def join(self, batches: Watcher) -> None:
        """From now on, be read in batches."""
        self._batches = batches
        self._watch()

    def pause(self, reason: str, paused: bool = True) -> None:
        """Nothing is read while any reason holds."""
        others = tuple(each for each in self._pauses if each != reason)
        self._pauses = (*others, reason) if paused else others
        self._watch()

    @property
    def is_behind(self) -> bool:
        """Whether the socket has yet to take some of what was written."""
        return bool(self._backlog)

    def write(self, data: bytes) -> None:
        """Send what the socket will take now. Never raises, or ends the connection."""
        if self.disconnecting:
            return
        if not self._backlog:
            try:
                sent = self._send(data)
            except _FAILED:
                sent = 0
            if sent == len(data):
                return
            data = data[sent:]
        self._backlog += data
        self._flush()

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def getPeer(self) -> Any:
        return self.transport.getPeer()

    def getHost(self) -> Any:
        return self.transport.getHost()

    def registerProducer(self, producer: Any, streaming: bool) -> None:
        if self._producer is not None:
            raise RuntimeError("a producer is already registered")
        self._producer, self._streaming = producer, streaming
        if not streaming:
            self.transport.reactor.addWriter(self)

    def unregisterProducer(self) -> None:
        self._producer, self._streaming = None, True

    def pauseProducing(self) -> None:
        self.pause("the consumer")

    def resumeProducing(self) -> None:
        self.pause("the consumer", False)

    def stopProducing(self) -> None:
        self.loseConnection()

    def loseConnection(self) -> None:
        """Read and write no more, and end once all that was written has gone."""
        if not self.disconnecting:
            self.disconnecting = True
            self._watch()
            self.transport.reactor.addWriter(self)

    def hang_up(self) -> None:
        """Close at once. A peer that has kept up gets all that was written, and close_notify."""
        if not self._open:
            return
        with suppress(*_FAILED):
            self._send_backlog()
            if self._tls is not None:
                self._tls.shutdown()
        # A service may hold a closed peer for minutes, so OpenSSL's memory goes now.
        del self._send, self._receive
        self._open, self._tls, self._backlog, self.disconnecting = False, None, b"", True
        self._watch()
        self.transport.reactor.removeWriter(self)
        self.transport.connectionLost(connectionDone)
        if self._producer is not None:
            self._producer.stopProducing()
            self.unregisterProducer()  # Or the two would keep each other alive.

    def end(self, cause: str) -> None:
        """Hang up, and tell `ended` why."""
        if self._open:
            self.hang_up()
            self.ended(cause)

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.stopReading()
        tcp = self.transport.getHandle()
        if self._secure is None:
            self._send, self._receive = tcp.send, tcp.recv
        else:
            self._tls = tls = self._secure(tcp)
            self._send, self._receive = tls.write, tls.read
        self._open = True
        self._watch()
        self.begin()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.end(_LOST)

    def fileno(self) -> int:
        descriptor: int = self.transport.fileno()
        return descriptor

    def doRead(self) -> None:
        """Read one record. OpenSSL leaves the next in the socket, so this is called again."""
        if self._watcher is None:
            return
        try:
            if self.established:
                data = self._receive(LARGEST_RECORD)
            elif self._tls is not None:
                self._tls.do_handshake()
        except _WANT_READ:
            pass
        except _WANT_WRITE:  # OpenSSL reads nothing until it has sent something of its own.
            self.transport.reactor.addWriter(self)
            self.pause("no room")
        except _FAILED as error:
            self.end(describe_error(error))
        else:
            if not self.established:
                self.established = True
                self.handshake_finished()
            elif data:
                self.dataReceived(data)
            else:
                self.end(_LOST)

    def doWrite(self) -> None:
        try:
            self._send_backlog()
        except _WANT_WRITE:
            return
        except _FAILED as error:
            self.end(describe_error(error))
            return
        if self.disconnecting:
            self.end("it was finished")
            return
        if self._streaming:
            self.transport.reactor.removeWriter(self)
        else:
            self._producer.resumeProducing()
        self.pause("no room", False)
        if self.congested:
            self.congested = False
            self.congestion_changed()
        self.doRead()

    def _flush(self) -> None:
        try:
            self._send_backlog()
        except _FAILED:  # `doWrite` finds out whether it is full or broken.
            self.transport.reactor.addWriter(self)
            if len(self._backlog) >= MAX_BACKLOG and not self.congested:
                self.congested = True
                self.congestion_changed()

    def _send_backlog(self) -> None:
        while self._backlog:
            self._backlog = self._backlog[self._send(self._backlog) :]

    def _watch(self) -> None:
        idle = self.disconnecting or self._pauses
        watcher = None if idle else self._batches or self.transport.reactor
        if watcher is not self._watcher:
            if self._watcher is not None:
                self._watcher.removeReader(self)
            self._watcher = watcher
            if watcher is not None:
                watcher.addReader(self)
