"""Talking to everyone on an IPv4 LAN, without knowing anyone's address."""

import socket
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import ExitStack
from functools import partial
from typing import Any

from linbound.net.addresses import LAN, parse_address
from linbound.net.dialing import DatagramReader, Link, Unreachable
from linbound.net.drops import DropReason, Drops
from linbound.net.peer import Receiver

ECHO_SECONDS = 2
_ECHOES_REMEMBERED = 4096


class Echoes:
    """Tells a sender's own repeats from copies of its datagram that came another way."""

    def __init__(self) -> None:
        self._first: OrderedDict[bytes, tuple[Hashable, float]] = OrderedDict()

    def is_echo(self, datagram: bytes, source: Hashable, now: float) -> bool:
        """Whether another source sent the same bytes just before."""
        first, heard_at = self._first.get(datagram, (source, now))
        if first != source and now - heard_at < ECHO_SECONDS:
            return True
        self._first[datagram] = source, now
        self._first.move_to_end(datagram)
        if len(self._first) > _ECHOES_REMEMBERED:
            self._first.popitem(last=False)
        return False


class Broadcast(Link):
    """One port of every machine at a broadcast address."""

    carrier = "broadcast"
    encrypted = False

    def __init__(self, host: str, port: int, drops: Drops) -> None:
        super().__init__(parse_address(host), port)
        self._destination = host, port
        self._drops = drops
        self._udp = _broadcasting_socket()

    def check_route(self) -> None:
        """Raise Unreachable if this machine has no way to the address. Sends nothing."""
        with _broadcasting_socket() as probe:
            try:
                probe.connect(self._destination)
            except OSError as error:
                raise Unreachable(
                    f"Cannot broadcast to {self.address}: {error.strerror}. Name the network's own"
                    " broadcast address, or 127.255.255.255 for this machine alone."
                ) from None

    def send(self, datagram: bytes) -> None:
        try:
            self._udp.sendto(datagram, self._destination)
        except OSError as error:
            self._drops.count(DropReason.SEND_FAILED, self, error.strerror or "")

    def close(self) -> None:
        self.closed = True
        self._udp.close()


class LANLink(Broadcast):
    """Every server on the LAN, as one link. Making one may raise Unreachable.

    A server may answer the sender, broadcast to `shared_port`, or both. Either way the receiver
    gets one copy. Any number of programs on a machine can listen at `shared_port`.
    """

    def __init__(
        self, reactor: Any, host: str, port: int, shared_port: int, receiver: Receiver, drops: Drops
    ) -> None:
        super().__init__(host, port, drops)
        self._reactor = reactor
        self._receiver = receiver
        self._echoes = Echoes()
        with ExitStack() as on_failure:
            on_failure.callback(super().close)
            self.check_route()
            shared = on_failure.enter_context(_broadcasting_socket())
            shared.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                shared.bind(("", shared_port))
            except OSError as error:
                raise Unreachable(
                    f"Cannot listen on port {shared_port}: {error.strerror}."
                ) from None
            self._udp.bind(("", 0))
            on_failure.pop_all()
        self._readers = [
            DatagramReader(reactor, udp, partial(self._received, udp))
            for udp in (self._udp, shared)
        ]

    def close(self) -> None:
        while self._readers:
            self._readers.pop().close()
        super().close()

    def _received(self, udp: socket.socket, datagram: bytes, source: tuple[str, int]) -> None:
        now = self._reactor.seconds()
        if parse_address(source[0]) not in LAN:
            self._drops.count(DropReason.PLAINTEXT_REFUSED, self)
        elif self._echoes.is_echo(datagram, (udp, source), now):
            self._drops.count(DropReason.DUPLICATE, self)
        else:
            self._receiver.datagram_received(self, datagram, now)
            self._receiver.flush()


def _broadcasting_socket() -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    udp.setblocking(False)
    return udp
