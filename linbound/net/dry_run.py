"""Finds what would keep ports from being bound, and leaves them to a daemon that is running."""

import errno
import os
import socket
import sys
from collections.abc import Sequence

from linbound.net.addresses import IPAddress, parse_address
from linbound.net.sockets import EVERY_ADDRESS, CannotListen, MakeSocket, socket_address

_IP_BIND_ADDRESS_NO_PORT = 24  # The socket module names it only from Python 3.12.


class DryRun:
    """Knows of addresses that this machine lacks, and of ports that are asked for twice."""

    def __init__(self) -> None:
        self._taken: dict[tuple[int, int], list[IPAddress]] = {}

    def bind_all(
        self, make_socket: MakeSocket, hosts: Sequence[str], port: int
    ) -> list[socket.socket]:
        """Stands in for `sockets.bind_all`, and returns no sockets."""
        with make_socket(socket.AF_INET) as unbound:
            taken = self._taken.setdefault((unbound.type, port), [])
        for host in hosts or EVERY_ADDRESS:
            try:
                if hosts:
                    _require_address(host)
                if port and any(_overlap(parse_address(host), each) for each in taken):
                    raise OSError(errno.EADDRINUSE, os.strerror(errno.EADDRINUSE))
            except OSError as error:
                raise CannotListen(host, port, error) from error
            taken.append(parse_address(host))
        return []


def _require_address(host: str) -> None:
    family, address = socket_address(host, 0)
    with socket.socket(family) as probe:
        if sys.platform == "linux":
            probe.setsockopt(socket.IPPROTO_IP, _IP_BIND_ADDRESS_NO_PORT, 1)
        probe.bind(address)


def _overlap(one: IPAddress, other: IPAddress) -> bool:
    is_wildcard = one.is_unspecified or other.is_unspecified
    return one == other or (is_wildcard and one.version == other.version)
