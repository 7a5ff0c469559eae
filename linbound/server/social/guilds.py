"""Founding, joining and leading guilds."""

from collections.abc import Sequence

from sqlalchemy import Connection as Transaction

from linbound.server.accounts.notices import require_voice
from linbound.server.backend import Backend
from linbound.server.quota import Quota
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import OFFLINE, Player
from linbound.server.social.changes import Enrolled
from linbound.server.social.router import PlayerRouter
from linbound.store import guilds
from linbound.store.identity.levels import level_for
from linbound.store.identity.names import prepare_name
from linbound.store.standing import Guild
from linbound.wire.community_events import GuildChange, GuildInvitation, GuildMember
from linbound.wire.event import Event
from linbound.wire.requests import social as requests


class GuildHandlers:
    def __init__(self, backend: Backend, approaches: Quota, router: PlayerRouter) -> None:
        self._transact = backend.transact
        self._now = backend.wall_time
        self._approaches = approaches
        self._router = router

    @handler
    async def create(self, player: Player, request: requests.CreateGuild) -> None:
        require_voice(player, self._now())
        name = prepare_name(request.name)
        guild = await self._transact(guilds.create, player.account.id, name, self._now())
        self._enrol(player, guild)
        self._tell(guild, player.login, "leads")

    @handler
    async def invite(self, player: Player, request: requests.InviteToGuild) -> None:
        own_id, now = player.account.id, self._now()
        require_voice(player, now)
        with self._approaches.spending(own_id):
            guild, invitee = await self._transact(guilds.invite, own_id, request.login, now)
        if invitee:
            self._router.tell([invitee.id], GuildInvitation(guild.name, player.login).encode())

    @handler
    async def join(self, player: Player, request: requests.JoinGuild) -> None:
        guild = await self._transact(guilds.join, player.account.id, request.guild, self._now())
        self._enrol(player, guild)

    @handler
    async def leave(self, player: Player, request: requests.LeaveGuild) -> None:
        own_id = player.account.id
        if request.declined_guild:
            await self._transact(guilds.decline, own_id, request.declined_guild, self._now())
            return
        guild, heir = await self._transact(guilds.leave, own_id)
        self._tell(guild, player.login, "left")
        self._router.change([own_id], Enrolled(None))
        if heir:
            self._tell(guild, heir.login, "leads")

    @handler
    async def list_members(self, player: Player, request: requests.ListGuild) -> Sequence[Event]:
        name = request.guild or (player.guild.name if player.guild else "")
        if not name:
            return await self._transact(guilds.invitations, player.account.id, self._now())
        own = player.guild
        guild, members = await self._transact(_roster, name)
        places = await self._router.locate(each.id for each in members if guild == own)
        online = {account_id for account_id, where in places.items() if where != OFFLINE}
        return [
            GuildMember(
                guild.name, each.login, not index, level_for(each.points), each.id in online
            )
            for index, each in enumerate(members)
        ]

    @handler
    async def expel(self, player: Player, request: requests.ExpelFromGuild) -> None:
        guild, member = await self._transact(guilds.expel, player.account.id, request.login)
        self._tell(guild, member.login, "expelled")
        self._router.change([member.id], Enrolled(None))

    @handler
    async def hand_over(self, player: Player, request: requests.HandOverGuild) -> None:
        guild, member = await self._transact(guilds.hand_over, player.account.id, request.login)
        self._tell(guild, member.login, "leads")

    def _enrol(self, player: Player, guild: Guild) -> None:
        self._router.change([player.account.id], Enrolled(guild))
        self._tell(guild, player.login, "joined")

    def _tell(self, guild: Guild, login: str, change: str) -> None:
        self._router.tell_guild(guild.id, GuildChange(guild.name, login, change).encode())


def _roster(transaction: Transaction, name: str) -> tuple[Guild, list[guilds.RosterEntry]]:
    guild = guilds.named(transaction, name)
    return guild, guilds.members(transaction, guild)
