"""The LinBound client library."""

from linbound.client.client import Client, connect
from linbound.client.computer import play_match
from linbound.client.connection import Disconnected
from linbound.client.greeting import FoundServer, discover
from linbound.client.views import MatchView, RoomView
from linbound.net.dialing import Unreachable
from linbound.wire.codes import Refusal, Scope, Status

__all__ = [
    "Client",
    "Disconnected",
    "FoundServer",
    "MatchView",
    "Refusal",
    "RoomView",
    "Scope",
    "Status",
    "Unreachable",
    "connect",
    "discover",
    "play_match",
]
