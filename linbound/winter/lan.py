"""Where winter is played on a LAN."""

from dataclasses import dataclass
from typing import Any

from linbound.net.broadcast import LANLink
from linbound.net.dialing import Link
from linbound.net.drops import Drops
from linbound.net.peer import Receiver

EVERYONE = "255.255.255.255"


@dataclass(frozen=True)
class Lan:
    """Archers broadcast to `port`, and servers to `broadcast_port`."""

    broadcast: str
    port: int
    broadcast_port: int

    def link(self, reactor: Any, receiver: Receiver, drops: Drops) -> Link:
        """A link to all of its servers, or raise Unreachable."""
        return LANLink(reactor, self.broadcast, self.port, self.broadcast_port, receiver, drops)
