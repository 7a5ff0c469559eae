"""The routers that this machine sends through. What comes from one may be anybody's."""

import sys
from collections.abc import Container, Iterator
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address
from math import inf
from pathlib import Path

from twisted.internet.interfaces import IReactorTime

from linbound.net.addresses import AddressSet, IPAddress

REREAD_SECONDS = 5
_TABLES = Path("/proc/self/net")  # systemd's ProcSubset hides /proc/net.


class Gateways:
    """The next hop of every route, on Linux. The kernel answers from memory, so nothing waits."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._addresses: set[IPAddress] = set()
        self._read_at = -inf

    def __contains__(self, address: object) -> bool:
        now = self._clock.seconds()
        if now - self._read_at >= REREAD_SECONDS:  # A laptop moves from network to network.
            try:
                self._addresses, self._read_at = set(_next_hops()), now
            except OSError:  # Out of descriptors, so what was last read has to do.
                self._read_at = now
        return address in self._addresses


@dataclass(frozen=True)
class PlaintextPeers:
    """Who a `plaintext_from` setting admits. The word `lan` does not cover a gateway."""

    setting: AddressSet
    gateways: Container[IPAddress]

    def __contains__(self, address: object) -> bool:
        assert isinstance(address, IPAddress)
        return address in self.setting and (
            address.is_loopback or address in self.setting.listed or address not in self.gateways
        )

    def __str__(self) -> str:
        return str(self.setting)


def _next_hops() -> Iterator[IPAddress]:
    for row in _rows("route")[1:]:
        yield IPv4Address(int(row[2], 16).to_bytes(4, sys.byteorder))
    for row in _rows("ipv6_route"):
        yield IPv6Address(int(row[4], 16))


def _rows(table: str) -> list[list[bytes]]:
    try:
        return [line.split() for line in (_TABLES / table).read_bytes().splitlines()]
    except FileNotFoundError:  # Another system, or a kernel without IPv6.
        return []
