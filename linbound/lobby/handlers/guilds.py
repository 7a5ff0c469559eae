"""Founding, joining and leading guilds."""

from typing import TYPE_CHECKING

from sqlalchemy import Connection as Transaction

from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, request
from linbound.lobby.ties import OFFLINE, Enrolled
from linbound.store import guilds
from linbound.store.identity.levels import level_for
from linbound.store.identity.names import prepare_name
from linbound.store.standing import Guild
from linbound.wire.codes import Code
from linbound.wire.community_events import GuildChange, GuildInvitation, GuildMember

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby


@request(Code.CREATE_GUILD, LOGGED_IN)
async def create_guild(lobby: "Lobby", player: Player, name: str) -> None:
    """Found a guild, and lead it."""
    lobby.community.require_voice(player)
    backend, fit = lobby.backend, prepare_name(name)
    guild = await backend.transact(guilds.create, player.account.id, fit, backend.wall_time())
    _enrol(lobby, player, guild)
    _tell(lobby, guild, player.login, "leads")


@request(Code.GUILD_INVITE, LOGGED_IN)
async def invite_to_guild(lobby: "Lobby", player: Player, login: str) -> None:
    """Let a player join the guild that one leads."""
    community, own_id, now = lobby.community, player.account.id, lobby.backend.wall_time()
    community.require_voice(player)
    with community.approach(player):
        guild, invitee = await lobby.backend.transact(guilds.invite, own_id, login, now)
    if invitee:
        community.courier.tell([invitee.id], GuildInvitation(guild.name, player.login).encode())


@request(Code.JOIN_GUILD, LOGGED_IN)
async def join_guild(lobby: "Lobby", player: Player, guild: str) -> None:
    """Take up an invitation."""
    now = lobby.backend.wall_time()
    _enrol(lobby, player, await lobby.backend.transact(guilds.join, player.account.id, guild, now))


@request(Code.LEAVE_GUILD, LOGGED_IN)
async def leave_guild(lobby: "Lobby", player: Player, declined_guild: str = "") -> None:
    """Leave one's guild, or turn down the invitation of the one named."""
    backend, own_id = lobby.backend, player.account.id
    if declined_guild:
        await backend.transact(guilds.decline, own_id, declined_guild, backend.wall_time())
        return
    guild, heir = await backend.transact(guilds.leave, own_id)
    _tell(lobby, guild, player.login, "left")
    lobby.community.courier.change([own_id], Enrolled(None))
    if heir:
        _tell(lobby, guild, heir.login, "leads")


@request(Code.GUILD, LOGGED_IN)
async def list_guild(lobby: "Lobby", player: Player, guild: str = "") -> None:
    """List a guild's members: by default one's own, or failing that one's invitations."""
    backend, own = lobby.backend, player.ties.guild
    if not guild and own is None:
        now = backend.wall_time()
        for invitation in await backend.transact(guilds.invitations, player.account.id, now):
            player.connection.send_row(invitation.encode())
        return
    found, members = await backend.transact(_roster, guild or (own.name if own else ""))
    places = await lobby.community.courier.locate(each.id for each in members if found == own)
    for member in members:
        online = places.get(member.id, OFFLINE) != OFFLINE
        leads, level = member is members[0], level_for(member.points)
        row = GuildMember(found.name, member.login, leads, level, online)
        player.connection.send_row(row.encode())


@request(Code.GUILD_EXPEL, LOGGED_IN)
async def expel(lobby: "Lobby", player: Player, login: str) -> None:
    """Take a member out of the guild that one leads."""
    guild, member = await lobby.backend.transact(guilds.expel, player.account.id, login)
    _tell(lobby, guild, member.login, "expelled")
    lobby.community.courier.change([member.id], Enrolled(None))


@request(Code.GUILD_LEADER, LOGGED_IN)
async def hand_guild_over(lobby: "Lobby", player: Player, login: str) -> None:
    """Make another member the guild's leader."""
    guild, member = await lobby.backend.transact(guilds.hand_over, player.account.id, login)
    _tell(lobby, guild, member.login, "leads")


def _roster(transaction: Transaction, name: str) -> tuple[Guild, list[guilds.Member]]:
    guild = guilds.named(transaction, name)
    return guild, guilds.members(transaction, guild)


def _enrol(lobby: "Lobby", player: Player, guild: Guild) -> None:
    lobby.community.courier.change([player.account.id], Enrolled(guild))
    _tell(lobby, guild, player.login, "joined")


def _tell(lobby: "Lobby", guild: Guild, login: str, change: str) -> None:
    lobby.community.courier.tell_guild(guild.id, GuildChange(guild.name, login, change).encode())
