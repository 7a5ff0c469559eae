"""Chat in every scope."""

from collections.abc import Coroutine
from typing import TYPE_CHECKING, Annotated, Any

from linbound.lobby.connection import Audience
from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, SEATED, request
from linbound.store import people
from linbound.store.identity.names import fold, name_key
from linbound.wire.codes import Code, Refusal, Scope, Status
from linbound.wire.community_events import GUILD_SCOPE
from linbound.wire.envelope import SEPARATOR, encode_payload
from linbound.wire.fields import text

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

ChatText = Annotated[str, text(800)]

_SERVER, _CHANNEL, _ROOM, _TEAM, _GUILD = (
    scope.encode() for scope in (Scope.SERVER, Scope.CHANNEL, Scope.ROOM, Scope.TEAM, GUILD_SCOPE)
)
_CHAT, _ROOM_CHAT = int(Code.CHAT), int(Code.ROOM_CHAT)


@request(Code.CHAT, LOGGED_IN)
def chat(
    lobby: "Lobby", player: Player, user: str, text: ChatText
) -> Coroutine[Any, Any, None] | None:
    """Say something to the scope or the player that the recipient names. Only a whisper waits."""
    assert player.connection.request is not None
    recipient = player.connection.request[4] or _SERVER
    content = player.login + SEPARATOR + text
    if recipient in (_CHANNEL, _ROOM, _TEAM):
        _say_nearby(lobby, player, _CHAT, recipient, content)
    elif recipient == _SERVER:
        _say_to_everyone(lobby, player, _CHAT, content)
    elif recipient == _GUILD:
        _say_to_guild(lobby, player, content)
    elif recipient.startswith(b"#"):
        raise Refusal(Status.INVALID, "This server knows no such scope.")
    else:
        return _whisper(lobby, player, recipient.decode(errors="replace"), content)
    return None


@request(Code.TEAM_CHAT, SEATED)
def team_chat(lobby: "Lobby", player: Player, text: ChatText) -> None:
    """Say something to one's team."""
    _say_nearby(lobby, player, Code.TEAM_CHAT, _TEAM, text)


@request(Code.ROOM_CHAT, SEATED)
def room_chat(lobby: "Lobby", player: Player, text: ChatText) -> None:
    """Say something to the room."""
    _say_nearby(lobby, player, _ROOM_CHAT, _ROOM, text)


@request(Code.SERVER_CHAT, LOGGED_IN)
def server_chat(lobby: "Lobby", player: Player, text: ChatText) -> None:
    """Say something to everyone."""
    _say_to_everyone(lobby, player, Code.SERVER_CHAT, text)


async def find_online(lobby: "Lobby", login: str) -> tuple[int, str]:
    """Return a player's account id and login as registered, or refuse."""
    find, key = lobby.community.courier.find, name_key(login) or ""
    found = await find(key)
    if found is None and fold(key) != key:
        found = await find(fold(key))
        # Spelt another way, the name may be that of a namesake who is offline.
        if found is not None and name_key(found[1]) != key:
            meant = await lobby.backend.transact(people.named, login)
            found = found if meant.id == found[0] else None
    if found is None:
        raise Refusal(Status.NOT_FOUND, "That player is not online.")
    return found


def _say_nearby(lobby: "Lobby", player: Player, code: int, scope: bytes, content: str) -> None:
    """The server's busiest path: every call that is added here shows in the relay benchmark."""
    member, connection, community = player.member, player.connection, lobby.community
    audience: Audience
    if scope == _CHANNEL:
        audience = player.channel
    elif member is None:
        raise Refusal(Status.INVALID, "You are not in a room.")
    else:
        audience = (
            member.room.audience if scope == _ROOM else member.room.team_audience(member.team)
        )
    payload, author_id = _spend_on(lobby, player, code, scope, content), player.account.id
    listeners = audience.roster or audience.take_roster()
    community.chat.remember((author_id, listeners, payload, connection.heard_at))
    if author_id in community.blockers:
        audience.send_except(payload, community.deaf_to(author_id))
    else:
        audience.send(payload, connection)
    connection.reply(payload)


async def _whisper(lobby: "Lobby", player: Player, recipient: str, content: str) -> None:
    listener_id, login = await find_online(lobby, recipient)
    payload = _spend_on(lobby, player, _CHAT, login.encode(), content)
    lobby.community.courier.tell([listener_id], payload, player.account.id)
    player.connection.reply(payload)


def _say_to_guild(lobby: "Lobby", player: Player, content: str) -> None:
    if player.ties.guild is None:
        raise Refusal(Status.INVALID, "You are not in a guild.")
    payload = _spend_on(lobby, player, _CHAT, _GUILD, content)
    lobby.community.courier.tell_guild(player.ties.guild.id, payload, player.account.id)
    player.connection.reply(payload)


def _say_to_everyone(lobby: "Lobby", player: Player, code: int, content: str) -> None:
    payload = _spend_on(lobby, player, code, _SERVER, content)
    if lobby.channels.is_backed_up:
        raise Refusal(Status.BUSY, "Server-wide chat is busy; try again in a moment.")
    lobby.community.spend_server_line(player)
    lobby.community.courier.tell_everyone(payload, player.account.id)
    player.connection.reply(payload)


def _spend_on(lobby: "Lobby", player: Player, code: int, recipient: bytes, content: str) -> bytes:
    if player.ties.mutes:
        lobby.community.require_voice(player)
    if not player.chats.take(player.connection.heard_at):
        raise Refusal(Status.BUSY, "You are chatting too fast.")
    return encode_payload(code, content.encode(), player.account.login.encode(), recipient)
