"""Reads the TCP connections of one service in batches, as `UDPPort` reads its socket."""

import select
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReadDescriptor
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from linbound.net.drops import Drops
from linbound.net.peer import Peer, Receiver
from linbound.net.stream import Stream

_BATCH = 256

_log = Logger()


class Batches:
    """What arrives in one turn of the reactor is a batch, which the service answers at once."""

    def __init__(self, reactor: Any, service: Receiver, drops: Drops) -> None:
        self._reactor = reactor
        self._service = service
        self._drops = drops
        self._now: float | None = None  # The time of the batch that is under way.
        self._datagrams = 0
        self._ending: IDelayedCall | None = None

    def addReader(self, stream: Stream) -> None:
        self._reactor.addReader(stream)

    def removeReader(self, stream: Stream) -> None:
        self._reactor.removeReader(stream)

    def begin(self) -> float:
        """Begin a batch unless one is under way, and return its time."""
        if self._now is None:
            self._now = self._reactor.seconds()
            self._ending = self._reactor.callLater(0, self._end)
        return self._now

    def deliver(self, peer: Peer, datagram: bytes, now: float) -> None:
        """Pass a datagram to the service, in the batch that has begun."""
        self._datagrams += 1
        try:
            self._service.datagram_received(peer, datagram, now)
        except Exception:
            self._drops.count_failure(peer)

    def stop(self) -> None:
        """Call this once every stream has hung up."""
        if self._ending is not None and self._ending.active():
            self._ending.cancel()
            self._end()

    def _end(self) -> None:
        self._now = None
        try:
            self._service.flush()
        except Exception:
            _log.failure("Could not send a batch of answers")


@implementer(IReadDescriptor)
class PolledBatches(Batches):
    """The reactor watches one descriptor for all the streams, so a batch needs no timer."""

    def __init__(self, reactor: Any, service: Receiver, drops: Drops) -> None:
        super().__init__(reactor, service, drops)
        self._epoll = select.epoll()
        self._streams: dict[int, Stream] = {}
        reactor.addReader(self)

    def addReader(self, stream: Stream) -> None:
        self._streams[stream.fileno()] = stream
        self._epoll.register(stream, select.EPOLLIN)

    def removeReader(self, stream: Stream) -> None:
        del self._streams[stream.fileno()]
        self._epoll.unregister(stream)

    def stop(self) -> None:
        super().stop()
        if not self._epoll.closed:
            self._reactor.removeReader(self)
            self._epoll.close()

    def fileno(self) -> int:
        return self._epoll.fileno()

    def logPrefix(self) -> str:
        return "tcp"

    def connectionLost(self, reason: Failure) -> None:
        """The reactor is shutting down; whoever made this stops it."""

    def doRead(self) -> None:
        """Read what has piled up. The reactor calls again for anything that is left."""
        self._now, self._datagrams, reads = self._reactor.seconds(), 0, 0
        while reads < _BATCH and self._datagrams < _BATCH:
            ready = self._epoll.poll(0, _BATCH)
            for descriptor, _ in ready:
                if stream := self._streams.get(descriptor):
                    try:
                        stream.doRead()
                    except Exception:
                        _log.failure("Could not read a connection")
                        stream.end("it could not be read")
            if len(ready) <= 1:  # Looking again would nearly always find nothing.
                break
            reads += len(ready)
        self._end()


def batches_for(reactor: Any, service: Receiver, drops: Drops) -> Batches:
    """Only Linux has epoll."""
    return (PolledBatches if hasattr(select, "epoll") else Batches)(reactor, service, drops)
