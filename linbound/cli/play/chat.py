"""The lines under the page: what people say, and what happens around the player."""

import time

from rich.text import Text

from linbound.cli.play.text import line
from linbound.wire import lobby_events as lobby
from linbound.wire.codes import Scope
from linbound.wire.community_events import (
    GUILD_SCOPE,
    Contact,
    Notice,
    Relation,
    RoomInvitation,
    WhisperWaited,
)
from linbound.wire.event import Event
from linbound.wire.game_events import GameInvitation

_SCOPES = {
    Scope.CHANNEL: " (lobby)",
    Scope.ROOM: "",
    Scope.TEAM: " (team)",
    Scope.SERVER: " (to all)",
    GUILD_SCOPE: " (guild)",
}


def describe(event: Event, own: str | None, world: str) -> Text | None:
    """The line for an event, if it deserves one."""
    match event:
        case lobby.Chat(recipient, author, text):
            return _said(author, _SCOPES.get(recipient, f" (to {recipient})"), text)
        case lobby.RoomChat(sender, text):
            return _said(sender, _SCOPES[Scope.ROOM], text)
        case lobby.TeamChat(sender, text):
            return _said(sender, _SCOPES[Scope.TEAM], text)
        case lobby.ServerChat(sender, text):
            return _said(sender, _SCOPES[Scope.SERVER], text)
    sentence = _news(event, own, world)
    return line(f"* {sentence}", "yellow") if sentence else None


def _said(author: str, where: str, text: str) -> Text:
    return line(author, "bold cyan").append_text(line(f"{where}: ", "dim")).append_text(line(text))


def _news(event: Event, own: str | None, world: str) -> str:
    match event:
        case Notice():
            return event.text
        case WhisperWaited():
            return time.strftime(
                "While you were away, on %d %B at %H:%M:", time.localtime(event.time)
            )
        case RoomInvitation() | GameInvitation() if event.world not in ("", world):
            return f"{event.inviter} invites you to room {event.room} on the world {event.world}."
        case RoomInvitation() | GameInvitation():
            return f"{event.inviter} invites you to {event.room_name}. Type /join {event.room}"
        case Contact(login, Relation.INCOMING):
            return f"{login} would like to be friends. Type /friend {login}"
        case lobby.Kicked(login):
            return "The owner has put you out of the room." if login == own else ""
        case lobby.Left(login):
            return "The room has closed." if login == own else f"{login} has left."
    return ""
