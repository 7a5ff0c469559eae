"""Reads the TCP connections of one service in batches, as `UDPPort` reads its socket."""

import select
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReadDescriptor
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from linbound.net.batch_delay import BatchDelay, ReadScheduler
from linbound.net.drops import Drops
from linbound.net.peer import Peer, Receiver
from linbound.net.stream import Stream

_BATCH = 256
_READ_FAILURES = Logger().failureHandler("Could not read a connection")
_FLUSH_FAILURES = Logger().failureHandler("Could not send a batch of answers")


class Batches:
    """What arrives in one turn of the reactor is a batch, and gets each stream one write."""

    def __init__(self, reactor: Any, service: Receiver, drops: Drops) -> None:
        self.unsent: list[Stream] | None = None
        """During a batch, the streams to flush at its end."""
        self._reactor = reactor
        self._service = service
        self._drops = drops
        self._delay = BatchDelay(service.max_batch_delay)
        self._now = 0.0
        self._datagrams = 0
        self._ending: IDelayedCall | None = None

    def addReader(self, stream: Stream) -> None:
        self._reactor.addReader(stream)

    def removeReader(self, stream: Stream) -> None:
        self._reactor.removeReader(stream)

    def begin(self) -> float:
        """Begin a batch unless one is under way, and return its time."""
        if self.unsent is None:
            self._open()
            self._ending = self._reactor.callLater(0, self._end)
        return self._now

    def deliver(self, peer: Peer, datagram: bytes) -> None:
        """Pass a datagram to the service, in the batch that has begun."""
        self._datagrams += 1
        self._delay.peers.add(peer)
        try:
            self._service.datagram_received(peer, datagram, self._now)
        except Exception:
            self._drops.count_failure(peer)

    def stop(self) -> None:
        """Call this once every stream has hung up."""
        self._end()

    def _open(self) -> None:
        self._now, self._datagrams = self._reactor.seconds(), 0
        if self.unsent is None:
            self.unsent = []

    def _end(self) -> None:
        if self._ending is not None and self._ending.active():
            self._ending.cancel()
        if (unsent := self.unsent) is None:
            return
        with _FLUSH_FAILURES:
            self._service.flush()
        self.unsent = self._ending = None
        for stream in unsent:
            stream.flush()
        self._delay.note_batch(self._datagrams, self._now)


@implementer(IReadDescriptor)
class PolledBatches(Batches):
    """The reactor watches one descriptor for all the streams, and none during a batch delay."""

    def __init__(self, reactor: Any, service: Receiver, drops: Drops) -> None:
        super().__init__(reactor, service, drops)
        self._epoll = select.epoll()
        self._streams: dict[int, Stream] = {}
        self._scheduler = ReadScheduler(reactor, self, self._delay)
        self._scheduler.start()

    def addReader(self, stream: Stream) -> None:
        self._streams[stream.fileno()] = stream
        self._epoll.register(stream, select.EPOLLIN)

    def removeReader(self, stream: Stream) -> None:
        del self._streams[stream.fileno()]
        self._epoll.unregister(stream)

    def stop(self) -> None:
        super().stop()
        if not self._epoll.closed:
            self._scheduler.stop()
            self._epoll.close()

    def fileno(self) -> int:
        return self._epoll.fileno()

    def logPrefix(self) -> str:
        return "tcp"

    def connectionLost(self, reason: Failure) -> None:
        """The reactor is shutting down; whoever made this stops it."""

    def doRead(self) -> None:
        self._open()
        drained = self._read_batch()
        self._end()
        self._scheduler.batch_ended(self._now, drained)

    def _read_batch(self) -> bool:
        """Return whether nothing is left. One read may leave a stream's next TLS record."""
        reads = 0
        while reads < _BATCH and self._datagrams < _BATCH:
            if not (ready := self._epoll.poll(0, _BATCH)):
                return True
            reads += len(ready)
            with _READ_FAILURES:
                self._read(ready)
        return False

    def _read(self, ready: list[tuple[int, int]]) -> None:
        for descriptor, _ in ready:
            if stream := self._streams.get(descriptor):
                try:
                    stream.doRead()
                except Exception:
                    stream.end("it could not be read")
                    raise


def batches_for(reactor: Any, service: Receiver, drops: Drops) -> Batches:
    """Only Linux has epoll."""
    return (PolledBatches if hasattr(select, "epoll") else Batches)(reactor, service, drops)
