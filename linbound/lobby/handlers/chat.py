"""Chat in every scope."""

from typing import TYPE_CHECKING, Annotated

from linbound.identity.names import name_key
from linbound.lobby.fields import text
from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, SEATED, request
from linbound.wire.codes import Code, Refusal, Scope, Status
from linbound.wire.envelope import SEPARATOR, encode_payload

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

ChatText = Annotated[str, text(800)]

_SERVER, _CHANNEL, _ROOM, _TEAM = (
    scope.encode() for scope in (Scope.SERVER, Scope.CHANNEL, Scope.ROOM, Scope.TEAM)
)
_CHAT, _ROOM_CHAT = int(Code.CHAT), int(Code.ROOM_CHAT)


@request(Code.CHAT, LOGGED_IN)
def chat(lobby: "Lobby", player: Player, user: str, text: ChatText) -> None:
    """Say something to the scope or the player that the recipient names."""
    assert player.connection.request is not None
    recipient = player.connection.request[4] or _SERVER
    content = player.login + SEPARATOR + text
    if recipient in (_CHANNEL, _ROOM, _TEAM, _SERVER):
        _say(lobby, player, _CHAT, recipient, content)
        return
    listener = _listener(lobby, recipient)
    payload = _spend_on(lobby, player, _CHAT, listener.login.encode(), content)
    if listener is not player:
        listener.connection.send(payload)
    player.connection.reply(payload)


@request(Code.TEAM_CHAT, SEATED)
def team_chat(lobby: "Lobby", player: Player, text: ChatText) -> None:
    """Say something to one's team."""
    _say(lobby, player, Code.TEAM_CHAT, _TEAM, text)


@request(Code.ROOM_CHAT, SEATED)
def room_chat(lobby: "Lobby", player: Player, text: ChatText) -> None:
    """Say something to the room."""
    _say(lobby, player, _ROOM_CHAT, _ROOM, text)


@request(Code.SERVER_CHAT, LOGGED_IN)
def server_chat(lobby: "Lobby", player: Player, text: ChatText) -> None:
    """Say something to everyone."""
    _say(lobby, player, Code.SERVER_CHAT, _SERVER, text)


def _say(lobby: "Lobby", player: Player, code: int, scope: bytes, content: str) -> None:
    member, connection = player.member, player.connection
    if member is None and scope in (_ROOM, _TEAM):
        raise Refusal(Status.INVALID, "You are not in a room.")
    payload = _spend_on(lobby, player, code, scope, content)
    if member and scope == _ROOM:
        member.room.audience.relay(payload, connection)
    elif member and scope == _TEAM:
        member.room.team_audience(member.team).relay(payload, connection)
    elif scope == _CHANNEL:
        player.channel.relay(payload, connection)
    else:
        lobby.channels.relay_to_all(payload, connection)


def _spend_on(lobby: "Lobby", player: Player, code: int, recipient: bytes, content: str) -> bytes:
    if not player.chats.take(player.connection.heard_at):
        raise Refusal(Status.BUSY, "You are chatting too fast.")
    return encode_payload(code, content.encode(), player.account.login.encode(), recipient)


def _listener(lobby: "Lobby", recipient: bytes) -> Player:
    if recipient.startswith(b"#"):
        raise Refusal(Status.INVALID, "This server knows no such scope.")
    listener = lobby.online.get(name_key(recipient.decode(errors="replace")) or "")
    if not isinstance(listener, Player):
        raise Refusal(Status.NOT_FOUND, "That player is not online.")
    return listener
