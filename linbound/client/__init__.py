"""The LinBound client library."""

from linbound.client.client import Client, connect
from linbound.client.computer import play_match
from linbound.client.connection import Disconnected
from linbound.client.game_view import Move
from linbound.client.greeting import FoundServer, discover
from linbound.client.views import MatchView, Replay, RoomListView, RoomView
from linbound.net.dialing import Unreachable
from linbound.net.route import Carrier
from linbound.net.trust import Trust, Untrusted
from linbound.wire.codes import Refusal, Scope, Status

__all__ = [
    "Carrier",
    "Client",
    "Disconnected",
    "FoundServer",
    "MatchView",
    "Move",
    "Refusal",
    "Replay",
    "RoomListView",
    "RoomView",
    "Scope",
    "Status",
    "Trust",
    "Unreachable",
    "Untrusted",
    "connect",
    "discover",
    "play_match",
]
