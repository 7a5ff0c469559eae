"""Binds UDP sockets that can tell which of the host's addresses a datagram came to."""

import errno
import os
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import Any

from twisted.logger import Logger

from linbound.net.addresses import IPAddress, format_endpoint, parse_address

EVERY_ADDRESS = "0.0.0.0", "::"
KNOWS_DESTINATION = sys.platform == "linux"
_IP_PKTINFO = 8  # The socket module names it only from Python 3.12.
_BUFFER_BYTES = 4 << 20
_MOST_SOCKETS = 8
_STREAM_BUFFER_BYTES = 64 << 10
_NO_IPV6 = (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL)

Ancillary = Sequence[tuple[int, int, bytes]]
MakeSocket = Callable[[socket.AddressFamily], socket.socket]
BindAll = Callable[[MakeSocket, Sequence[str], int], list[socket.socket]]

_log = Logger()


class CannotListen(Exception):
    """A socket could not be bound."""

    def __init__(self, host: str, port: int, error: OSError) -> None:
        super().__init__(f"cannot listen on {format_endpoint(host, port)}: {error.strerror}")
        self.bad_address = isinstance(error, socket.gaierror) or error.errno in _NO_IPV6
        self.busy = error.errno == errno.EADDRINUSE


class PortableSocket(socket.socket):
    """For systems other than Linux: the same two calls, without ancillary data."""

    def recvmsg(self, size: int, *unused: int) -> tuple[bytes, list[Any], int, Any]:
        datagram, source = self.recvfrom(size)
        return datagram, [], 0, source

    def sendmsg(self, buffers: Any, ancillary: Any = (), flags: int = 0, address: Any = ()) -> int:
        return self.sendto(b"".join(buffers), address)


class SocketGroup(socket.socket):
    """A UDP socket that, where Linux caps its buffer, binds siblings to lend it theirs.

    The kernel keeps each sender to one of them. Whoever reads the socket must read them all.
    """

    siblings: Sequence[socket.socket] = ()

    def bind(self, address: Any) -> None:
        super().bind(address)  # Not yet shared, so that a port in use is still an error.
        granted = self.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF) // 2  # Linux doubles it.
        count = min(_BUFFER_BYTES // granted, _MOST_SOCKETS)
        siblings: list[socket.socket] = []
        self.siblings = siblings
        with suppress(OSError):  # Some sandboxes let no socket be shared once it is bound.
            for _ in range(count - 1):
                self.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
                with ExitStack() as on_failure:
                    sibling = on_failure.enter_context(udp_socket(self.family))
                    sibling.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
                    _bind_to(sibling, self.getsockname())
                    siblings.append(sibling)
                    on_failure.pop_all()

    def close(self) -> None:
        for sibling in self.siblings:
            sibling.close()
        super().close()


def udp_server_socket(family: socket.AddressFamily) -> socket.socket:
    """An unbound socket for a UDPPort, with room for a crowd's burst."""
    return udp_socket(family, SocketGroup)


def udp_socket(
    family: socket.AddressFamily, on_linux: type[socket.socket] = socket.socket
) -> socket.socket:
    """An unbound UDP socket with as large a buffer as the system allows."""
    udp = (on_linux if KNOWS_DESTINATION else PortableSocket)(family, socket.SOCK_DGRAM)
    for buffer in socket.SO_RCVBUF, socket.SO_SNDBUF:
        with suppress(OSError):  # Linux caps the size; others refuse it.
            udp.setsockopt(socket.SOL_SOCKET, buffer, _BUFFER_BYTES)
    if KNOWS_DESTINATION and family == socket.AF_INET:
        udp.setsockopt(socket.IPPROTO_IP, _IP_PKTINFO, 1)
    elif KNOWS_DESTINATION:
        udp.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVPKTINFO, 1)
    return udp


def tcp_socket(family: socket.AddressFamily) -> socket.socket:
    """An unbound TCP socket, whose connections hold little for a peer that reads slowly."""
    tcp = socket.socket(family, socket.SOCK_STREAM)
    if os.name == "posix":  # On Windows this would let another program take the port.
        tcp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    tcp.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _STREAM_BUFFER_BYTES)
    return tcp


def bind_all(make_socket: MakeSocket, hosts: Sequence[str], port: int) -> list[socket.socket]:
    """Bind one port on each host, or on every address if there are none, or raise CannotListen."""
    bound: list[socket.socket] = []
    with ExitStack() as on_failure:
        for host in hosts or EVERY_ADDRESS:
            try:
                bound.append(on_failure.enter_context(_bind(make_socket, host, port)))
            except OSError as error:
                if hosts or not bound or error.errno not in _NO_IPV6:
                    raise CannotListen(host, port, error) from error
                _log.info("This machine has no IPv6")
            port = bound[0].getsockname()[1]
        on_failure.pop_all()
    return bound


def socket_address(host: str, port: int) -> tuple[socket.AddressFamily, Any]:
    """Unlike a (host, port) pair, this keeps a link-local address's scope."""
    family, *_, address = socket.getaddrinfo(host, port, flags=socket.AI_NUMERICHOST)[0]
    return family, address


def _bind(make_socket: MakeSocket, host: str, port: int) -> socket.socket:
    family, address = socket_address(host, port)
    with ExitStack() as on_failure:
        bound = on_failure.enter_context(make_socket(family))
        _bind_to(bound, address)
        if bound.type == socket.SOCK_STREAM:
            bound.listen(socket.SOMAXCONN)
        on_failure.pop_all()
    return bound


def _bind_to(unbound: socket.socket, address: Any) -> None:
    if unbound.family == socket.AF_INET6:
        unbound.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
    unbound.setblocking(False)
    unbound.bind(address)


def is_broadcast(packet_info: bytes) -> bool:
    """Whether a datagram was sent to a broadcast or multicast address."""
    if len(packet_info) == 12:
        return packet_info[4:8] != packet_info[8:]
    return packet_info[0] == 0xFF


@lru_cache(maxsize=256)
def answer_from(packet_info: bytes) -> tuple[bytes, IPAddress | None, Ancillary]:
    """A shared copy of packet info, our address in it, and ancillary data to answer from there."""
    if len(packet_info) == 12:
        # For a broadcast this field is the interface's own address. Routing picks the interface.
        local = packet_info[4:8]
        answer = (socket.IPPROTO_IP, _IP_PKTINFO, bytes(4) + local + bytes(4))
        return packet_info, parse_address(socket.inet_ntoa(local)), (answer,)
    if packet_info:
        address = parse_address(socket.inet_ntop(socket.AF_INET6, packet_info[:16]))
        if not address.is_multicast:
            info = packet_info if address.is_link_local else packet_info[:16] + bytes(4)
            return packet_info, address, ((socket.IPPROTO_IPV6, socket.IPV6_PKTINFO, info),)
    return packet_info, None, ()
