"""Requests about the connection itself."""

from typing import TYPE_CHECKING

from linbound.lobby.connection import Connection
from linbound.lobby.requests import ALWAYS, request
from linbound.wire.codes import CloseReason, Code
from linbound.wire.envelope import SERVER, encode_payload

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_PONG = int(Code.PONG)


@request(Code.PING, ALWAYS)
def ping(lobby: "Lobby", connection: Connection) -> None:
    """Echo the content, whatever it is."""
    assert connection.request is not None
    connection.reply(encode_payload(_PONG, connection.request[5], SERVER))


@request(Code.RELAX_ACKS, ALWAYS)
def relax_acks(lobby: "Lobby", connection: Connection) -> None:
    """Allow this client a second to ack chat."""
    connection.channel.expect_relaxed_acks()


@request(Code.LOGOUT, ALWAYS)
def log_out(lobby: "Lobby", connection: Connection) -> None:
    """Close this connection, whatever login the content names."""
    lobby.switchboard.close(connection, CloseReason.LOGOUT)
