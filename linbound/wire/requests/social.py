"""The requests about chat, friends and guilds.

An unknown login or guild gets NOT_FOUND. A muted player gets BANNED for chatting, inviting, asking
to be friends and founding a guild. A blocked player gets the usual answers.
"""

from typing import Annotated, NamedTuple

from linbound.wire.codes import Code
from linbound.wire.community_events import Contact, GuildInvitation, GuildMember
from linbound.wire.fields import Flag, text
from linbound.wire.lobby_events import Chat, RoomChat, ServerChat, TeamChat
from linbound.wire.request import SEATED, Request

ChatText = Annotated[str, text(800)]


class NewRelation(NamedTuple):
    relation: str


class Say(Request[Chat], code=Code.CHAT):
    """Say something to the scope or login that the recipient names. `user` is not read.

    A whisper to a friend who is offline waits, and a `Notice` follows to say so. It gets FULL if
    too many wait already. To anyone else who is offline it gets NOT_FOUND.

    - `TEAM` and `ROOM` reach yours, and get INVALID outside a room.
    - `CHANNEL` reaches the group of up to 100 players that you were put in at login.
    - `SERVER`, or no recipient, reaches everyone, and gets BUSY during the cooldown.
    - `#guild` reaches your guild, and gets INVALID outside one. Any other that starts with `#` is
      reserved, and gets INVALID.
    """

    user: str
    text: ChatText


class SayToTeam(Request[TeamChat], code=Code.TEAM_CHAT, states=SEATED):
    """Say something to your team."""

    text: ChatText


class SayToRoom(Request[RoomChat], code=Code.ROOM_CHAT, states=SEATED):
    """Say something to the room."""

    text: ChatText


class SayToServer(Request[ServerChat], code=Code.SERVER_CHAT):
    """Say something to everyone. It gets BUSY during the cooldown."""

    text: ChatText


class AddFriend(Request[NewRelation], code=Code.ADD_FRIEND):
    """Ask a player to be friends (`outgoing`), or accept their request (`friend`).

    It gets INVALID if you are friends, have asked or have blocked them, and FULL if a list is full.
    """

    login: str


class RemoveFriend(Request[None], code=Code.REMOVE_FRIEND):
    """End a friendship, or decline or withdraw a request. It gets NOT_FOUND if there is none."""

    login: str


class ListFriends(Request[list[Contact]], code=Code.FRIENDS):
    """List friends, waiting requests and blocks by login, 350 at most."""


class BlockPlayer(Request[None], code=Code.BLOCK):
    """Block or unblock a player. A full list gets FULL, and ending no block gets NOT_FOUND."""

    login: str
    blocked: Flag = 1


class InviteToRoom(Request[None], code=Code.INVITE, states=SEATED):
    """Ask a player into your room, which they can then join without its password.

    It gets NOT_FOUND if they are offline, INVALID if they are there, and FULL after 256 players.
    """

    login: str


class CreateGuild(Request[None], code=Code.CREATE_GUILD):
    """Found a guild and lead it. It gets INVALID for an unfit or taken name, or from a member."""

    name: str


class InviteToGuild(Request[None], code=Code.GUILD_INVITE):
    """Let a player join your guild.

    It gets FORBIDDEN unless you lead it, FULL if it is full, and INVALID if they are in a guild.
    """

    login: str


class JoinGuild(Request[None], code=Code.JOIN_GUILD):
    """Take up an invitation.

    It gets FORBIDDEN without one, FULL if the guild is full, and INVALID if you are in a guild.
    """

    guild: str


class LeaveGuild(Request[None], code=Code.LEAVE_GUILD):
    """Leave your guild, or turn down the invitation of the one named.

    Leaving gets INVALID outside a guild, and declining gets FORBIDDEN without an invitation.
    """

    declined_guild: str = ""


class ListGuild(Request[list[GuildMember | GuildInvitation]], code=Code.GUILD):
    """List a guild's members, leader first: by default your own, or else your invitations."""

    guild: str = ""


class ExpelFromGuild(Request[None], code=Code.GUILD_EXPEL):
    """Expel a member. It gets FORBIDDEN unless you lead, and NOT_FOUND unless it is another."""

    login: str


class HandOverGuild(Request[None], code=Code.GUILD_LEADER):
    """Make another member the leader. It gets FORBIDDEN or NOT_FOUND as `ExpelFromGuild` does."""

    login: str
