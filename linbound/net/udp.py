"""The UDP carrier.

Twisted's own port forgets which address a datagram came to, raises when the send buffer is full
and cannot say when a batch has ended, so this one reads the socket itself.
"""

from collections import deque
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import partial
from socket import socket
from typing import Any
from weakref import ref

from twisted.internet.interfaces import IDelayedCall, IReadDescriptor
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from linbound.net.addresses import AddressSet, IPAddress, parse_address
from linbound.net.drops import DropReason, Drops
from linbound.net.dtls.records import PREFIXES as DTLS_PREFIXES
from linbound.net.peer import Peer, Receiver
from linbound.net.sockets import Ancillary, SocketGroup, answer_from, is_broadcast

# Longer than any protocol allows, so that a datagram cut short here is still too long.
_READ_SIZE = 4096
_ANCILLARY_SIZE = 64
_BATCH = 256
_ANYWHERE = AddressSet.parse("anywhere")
# Linux's stock limit on a socket's buffer is a few hundred datagrams, so a burst is moved to our
# own queue whenever so many have been handled or sent for each socket.
_READ_EVERY = 32
_MAX_QUEUED = 4096

_log = Logger()

_Arrival = tuple[bytes, list[tuple[int, int, bytes]], int, tuple[Any, ...]]


class UDPPeer(Peer):
    """A source address, answered from the address that it sent to."""

    __slots__ = (
        "_destination",
        "_port",
        "_socket",
        "admitted",
        "ancillary",
        "packet_info",
    )

    carrier = "udp"
    encrypted = False

    def __init__(
        self,
        source: tuple[Any, ...],
        sending_socket: socket,
        destination: tuple[Any, ...],
        port: "UDPPort",
    ) -> None:
        super().__init__(parse_address(source[0]), source[1])
        self._socket = sending_socket
        self._destination = destination
        self.packet_info = b""
        self.ancillary: Ancillary = ()
        self._port = port
        self.admitted = False

    @property
    def is_read_late(self) -> bool:
        return self._port.is_crowded

    def send(self, datagram: bytes) -> None:
        port = self._port
        try:
            self._socket.sendmsg((datagram,), self.ancillary, 0, self._destination)
        except OSError as error:
            port.drops.count(DropReason.SEND_FAILED, self, error.strerror or "")
        port.until_read -= 1
        if port.until_read <= 0:
            port.read_ahead()


@dataclass(frozen=True)
class SplitPorts:
    """Sends answers from another socket, or to a fixed port, instead of back the way they came."""

    sending_socket: socket | None = None
    client_port: int | None = None


@dataclass(slots=True)
class _PeerTable:
    """Plaintext and DTLS each have their own peers, so that neither can act as the other."""

    receiver: Receiver
    admitted: Container[IPAddress]
    sending_socket: socket
    client_port: int | None = None
    # A peer lasts while the receiver holds it. WeakValueDictionary is slower to read.
    peers: dict[object, ref[UDPPeer]] = field(default_factory=dict)


@implementer(IReadDescriptor)
class _Inlet:
    """One of a port's sockets."""

    def __init__(self, udp: socket, is_sibling: bool, on_ready: Callable[["_Inlet"], None]) -> None:
        self._socket = udp
        self._is_sibling = is_sibling
        self._on_ready = on_ready

    def fileno(self) -> int:
        return self._socket.fileno()

    def logPrefix(self) -> str:
        return "udp"

    def connectionLost(self, reason: Failure) -> None:
        """The reactor is shutting down; whoever started the port stops it."""

    def doRead(self) -> None:
        self._on_ready(self)

    def read_into(self, queue: deque[_Arrival]) -> None:
        """Empty the socket's buffer, as far as the queue has room."""
        for _ in range(_MAX_QUEUED - len(queue)):
            try:
                arrival = self._socket.recvmsg(_READ_SIZE, _ANCILLARY_SIZE)
            except BlockingIOError:
                break
            except OSError:  # Some systems report here that an earlier datagram bounced.
                continue
            # Every socket of a group gets a copy of a broadcast.
            if not (self._is_sibling and is_broadcast(arrival[1][0][2])):
                queue.append(arrival)


class UDPPort:
    """Reads a bound socket in batches, for a service and for the DTLS server in front of it."""

    def __init__(
        self,
        reactor: Any,
        udp: socket,
        service: Receiver,
        plaintext_from: Container[IPAddress],
        drops: Drops,
        dtls: Receiver | None = None,
        split: SplitPorts | None = None,
    ) -> None:
        self._reactor = reactor
        siblings = udp.siblings if isinstance(udp, SocketGroup) else ()
        self._inlets = deque(
            _Inlet(each, each is not udp, self._ready) for each in (udp, *siblings)
        )
        self._service = service
        self.drops = drops
        split = split or SplitPorts()
        sending_socket = split.sending_socket or udp
        self._plain = _PeerTable(service, plaintext_from, sending_socket, split.client_port)
        self._dtls = self._plain if dtls is None else _PeerTable(dtls, _ANYWHERE, udp)
        host, port = udp.getsockname()[:2]
        self._bound_address = parse_address(host)
        self._own_ports = {port, sending_socket.getsockname()[1]}
        self.until_read = _READ_EVERY
        self._queue: deque[_Arrival] = deque()
        self._next_batch: IDelayedCall | None = None
        self._started = False

    @property
    def is_crowded(self) -> bool:
        """Whether more is waiting than a few batches hold."""
        return len(self._queue) > 4 * _BATCH

    def start(self) -> None:
        """Begin reading."""
        self._started = True
        for inlet in self._inlets:
            self._reactor.addReader(inlet)

    def stop(self) -> None:
        """Stop reading. The sockets are their owner's to close."""
        self._started = False
        for inlet in self._inlets:
            self._reactor.removeReader(inlet)
        self._queue.clear()
        self._cancel_next_batch()

    def _ready(self, inlet: _Inlet) -> None:
        inlet.read_into(self._queue)
        if len(self._queue) > 1 and len(self._inlets) > 1:  # It has piled up, so likely in all.
            self._read()
        if self._queue:
            self._handle_batch()

    def _handle_batch(self) -> None:
        """Handle what is waiting, and let the receiver answer it all at once."""
        if self._next_batch is not None:
            self._cancel_next_batch()
        self.until_read = _READ_EVERY * len(self._inlets)
        now, queue = self._reactor.seconds(), self._queue
        for _ in range(_BATCH):
            if not queue:
                break
            self._deliver(queue.popleft(), now)
            self.until_read -= 1
            if self.until_read <= 0:
                self._read()
        try:
            self._service.flush()
        except Exception:  # The reactor would stop reading this socket for good.
            _log.failure("Could not send a batch of answers")
        if queue:
            self.read_ahead()

    def read_ahead(self) -> None:
        """Empty the socket's buffer, for a later batch."""
        if self._started:
            self._read()
            if self._queue and self._next_batch is None:
                self._next_batch = self._reactor.callLater(0, self._handle_batch)

    def _cancel_next_batch(self) -> None:
        call, self._next_batch = self._next_batch, None
        if call is not None and call.active():
            call.cancel()

    def _read(self) -> None:
        self.until_read = _READ_EVERY * len(self._inlets)
        self._inlets.rotate()  # In a flood, whichever is first fills the queue.
        for inlet in self._inlets:
            inlet.read_into(self._queue)

    def _deliver(self, arrival: _Arrival, now: float) -> None:
        datagram, ancillary, _, source = arrival
        packet_info = ancillary[0][2] if ancillary else b""
        table = self._dtls if datagram[:2] in DTLS_PREFIXES else self._plain
        known = table.peers.get(source)
        peer = None if known is None else known()
        if peer is None and (peer := self._new_peer(table, source, packet_info)) is None:
            return
        if peer.packet_info != packet_info:  # It now sends to another of our addresses.
            peer.packet_info, _, peer.ancillary = answer_from(packet_info)
        try:
            if peer.admitted:
                table.receiver.datagram_received(peer, datagram, now)
            else:
                self.drops.count(DropReason.PLAINTEXT_REFUSED, peer)
                table.receiver.plaintext_refused(peer, datagram)
        except Exception:
            self.drops.count_failure(peer)

    def _new_peer(
        self, table: _PeerTable, source: tuple[Any, ...], packet_info: bytes
    ) -> UDPPeer | None:
        packet_info, local_address, ancillary = answer_from(packet_info)
        destination = (source[0], table.client_port, *source[2:]) if table.client_port else source
        peer = UDPPeer(source, table.sending_socket, destination, self)
        if destination[1] in self._own_ports and self._listens_at(peer.address, local_address):
            self.drops.count(DropReason.OWN_PORT, peer)
            return None
        peer.admitted = peer.address in table.admitted
        peer.packet_info, peer.ancillary = packet_info, ancillary
        table.peers[source] = ref(peer, partial(table.peers.pop, source))
        return peer

    def _listens_at(self, address: IPAddress, local_address: IPAddress | None) -> bool:
        if self._bound_address.is_unspecified:
            return address.is_loopback or address == local_address
        return address == self._bound_address
