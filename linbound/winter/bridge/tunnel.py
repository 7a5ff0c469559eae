"""What the two ends of the tunnel agree on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from linbound.net.drops import Drops
from linbound.winter.bridge.invitation import Invitation
from linbound.winter.codec import LoseMessage, SubscribeMessage, encode
from linbound.winter.lan import Lan

KEEPALIVE_SECONDS = 5
MAX_KEEPALIVE_SECONDS = 15

# Winter messages, like all that the tunnel carries, about a game that no setting can name.
PING = encode(SubscribeMessage(b"\0"))
PONG = encode(LoseMessage(b"\0"))


@dataclass(frozen=True)
class Bridge:
    """What either end needs. `report` gets a sentence for the user whenever the link changes."""

    reactor: Any
    invitation: Invitation
    lan: Lan
    drops: Drops
    report: Callable[[str], None]
    keepalive: float = KEEPALIVE_SECONDS


def describe_way(relayed: bool) -> str:
    return "through the rendezvous's relay" if relayed else "directly"
