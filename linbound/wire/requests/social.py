"""The requests about chat, friends and guilds."""

from typing import Annotated

from linbound.wire.codes import Code
from linbound.wire.fields import Flag, text
from linbound.wire.request import SEATED, Request

ChatText = Annotated[str, text(800)]


class Say(Request, code=Code.CHAT):
    """Say something to the scope or the player that the recipient names. Only a whisper waits."""

    user: str
    text: ChatText


class SayToTeam(Request, code=Code.TEAM_CHAT, states=SEATED):
    """Say something to one's team."""

    text: ChatText


class SayToRoom(Request, code=Code.ROOM_CHAT, states=SEATED):
    """Say something to the room."""

    text: ChatText


class SayToServer(Request, code=Code.SERVER_CHAT):
    """Say something to everyone."""

    text: ChatText


class AddFriend(Request, code=Code.ADD_FRIEND):
    """Ask a player to be friends, or accept their request. A muted player can only accept."""

    login: str


class RemoveFriend(Request, code=Code.REMOVE_FRIEND):
    """End a friendship, or decline or withdraw a request."""

    login: str


class ListFriends(Request, code=Code.FRIENDS):
    """List friends, waiting requests and blocks."""


class BlockPlayer(Request, code=Code.BLOCK):
    """Block a player, or unblock one."""

    login: str
    blocked: Flag = 1


class InviteToRoom(Request, code=Code.INVITE, states=SEATED):
    """Ask a player into one's room, which they can then join without its password."""

    login: str


class CreateGuild(Request, code=Code.CREATE_GUILD):
    """Found a guild, and lead it."""

    name: str


class InviteToGuild(Request, code=Code.GUILD_INVITE):
    """Let a player join the guild that one leads."""

    login: str


class JoinGuild(Request, code=Code.JOIN_GUILD):
    """Take up an invitation."""

    guild: str


class LeaveGuild(Request, code=Code.LEAVE_GUILD):
    """Leave one's guild, or turn down the invitation of the one named."""

    declined_guild: str = ""


class ListGuild(Request, code=Code.GUILD):
    """List a guild's members: by default one's own, or failing that one's invitations."""

    guild: str = ""


class ExpelFromGuild(Request, code=Code.GUILD_EXPEL):
    """Take a member out of the guild that one leads."""

    login: str


class HandOverGuild(Request, code=Code.GUILD_LEADER):
    """Make another member the guild's leader."""

    login: str
