"""The client's methods for chat, friends, guilds, careers and the shop."""

from linbound.client.session import ClientSession, only, sends
from linbound.wire.codes import DEFAULT_GAME, Scope
from linbound.wire.community_events import GUILD_SCOPE, GuildInvitation, GuildMember, Relation
from linbound.wire.progress_events import Career, MobileRecord, Outfit
from linbound.wire.requests import progress, social


class CommunityRequests(ClientSession):
    """Chat, friends, guilds and progress. An empty login means oneself, and pages count from 0."""

    remove_friend = sends(social.RemoveFriend)
    list_friends = sends(social.ListFriends)
    block = sends(social.BlockPlayer)
    invite = sends(social.InviteToRoom)
    create_guild = sends(social.CreateGuild)
    invite_to_guild = sends(social.InviteToGuild)
    leave_guild = sends(social.LeaveGuild)
    expel = sends(social.ExpelFromGuild)
    hand_guild_over = sends(social.HandOverGuild)
    history = sends(progress.ListHistory)
    leaderboard = sends(progress.ListLeaders)
    rank = sends(progress.GetRank)
    catalogue = sends(progress.ListCatalogue)
    inventory = sends(progress.ListInventory)
    buy = sends(progress.Buy)
    sell = sends(progress.Sell)
    wear = sends(progress.Wear)

    async def say(self, text: str, to: Scope | str = Scope.CHANNEL) -> None:
        """Chat in a scope, or whisper to a login."""
        await self.send(social.Say("", text), recipient=to)

    async def say_to_guild(self, text: str) -> None:
        await self.say(text, GUILD_SCOPE)

    async def add_friend(self, login: str) -> bool:
        """Ask a player to be friends, or accept their request. True means that you now are."""
        return (await self.send(social.AddFriend(login))).relation == Relation.FRIEND

    async def unblock(self, login: str) -> None:
        await self.send(social.BlockPlayer(login, blocked=False))

    async def guild_invitations(self) -> list[GuildInvitation]:
        return only(GuildInvitation, await self.send(social.ListGuild()))

    async def join_guild(self, name: str) -> None:
        await self.send(social.JoinGuild(name))

    async def decline_guild(self, name: str) -> None:
        if not name:  # The server would take that as leaving.
            raise ValueError("the guild's name is empty")
        await self.send(social.LeaveGuild(name))

    async def guild_members(self, name: str = "") -> list[GuildMember]:
        return only(GuildMember, await self.send(social.ListGuild(name)))

    async def career(self, login: str = "", game: str = DEFAULT_GAME) -> Career:
        return only(Career, await self.send(progress.GetCareer(login, game)))[0]

    async def mobile_records(self, login: str = "") -> list[MobileRecord]:
        return only(MobileRecord, await self.send(progress.GetCareer(login)))

    async def take_off(self, item: str) -> Outfit:
        return await self.send(progress.Wear(item, on=False))

    async def outfit(self) -> Outfit:
        return await self.send(progress.Wear())
