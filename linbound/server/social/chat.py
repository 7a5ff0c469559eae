"""Chat in every scope."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from twisted.internet.interfaces import IReactorTime

from linbound.hooks import Chat
from linbound.server.accounts.notices import require_voice
from linbound.server.backend import Backend
from linbound.server.quota import Quota
from linbound.server.sessions.audience import Audience
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Player
from linbound.server.social.changes import WhisperLeft
from linbound.server.social.channels import Channels
from linbound.server.social.chat_memory import ChatMemory
from linbound.server.social.community import Community
from linbound.server.social.router import PlayerRouter
from linbound.server.social.screening import WHISPER, ChatScreen, Delivery
from linbound.server.social.ties import TieIndex
from linbound.store import whispers
from linbound.store.people import Person
from linbound.wire.codes import Refusal, Scope, Status
from linbound.wire.community_events import GUILD_SCOPE, Notice, Role
from linbound.wire.envelope import SEPARATOR, encode_payload
from linbound.wire.requests.social import Say, SayToRoom, SayToServer, SayToTeam

_SERVER, _CHANNEL, _ROOM, _TEAM, _GUILD = (
    scope.encode() for scope in (Scope.SERVER, Scope.CHANNEL, Scope.ROOM, Scope.TEAM, GUILD_SCOPE)
)

_Posting = Coroutine[Any, Any, None] | None


class ChatHandlers:
    """`room_audience` gives a player's whole room or only their team, or refuses."""

    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        cooldown: float,
        community: Community,
        router: PlayerRouter,
        channels: Channels,
        ties: TieIndex,
        memory: ChatMemory,
        screen: ChatScreen,
        room_audience: Callable[[Player, bool], Audience],
    ) -> None:
        self._transact = backend.transact
        self._wall_time = backend.wall_time
        self._community = community
        self._router = router
        self._channels = channels
        self._blockers = ties.blockers
        self._remember = memory.remember
        self._screen = screen
        self._room_audience = room_audience
        objection = f"You may write to everyone once in {cooldown} seconds."
        self._server_lines = Quota(clock, 1, cooldown, objection) if cooldown else None

    @handler
    def say(self, player: Player, request: Say) -> _Posting:
        assert player.connection.request is not None
        recipient = player.connection.request[4] or _SERVER
        content = player.login + SEPARATOR + request.text
        if recipient in (_CHANNEL, _ROOM, _TEAM):
            return self._say_nearby(player, Say.code, recipient, content)
        if recipient == _SERVER:
            return self._say_to_everyone(player, Say.code, content)
        if recipient == _GUILD:
            return self._say_to_guild(player, content)
        if recipient.startswith(b"#"):
            raise Refusal(Status.INVALID, "This server knows no such scope.")
        return self._whisper(player, recipient.decode(errors="replace"), content)

    @handler
    def say_to_team(self, player: Player, request: SayToTeam) -> _Posting:
        return self._say_nearby(player, request.code, _TEAM, request.text)

    @handler
    def say_to_room(self, player: Player, request: SayToRoom) -> _Posting:
        return self._say_nearby(player, request.code, _ROOM, request.text)

    @handler
    def say_to_server(self, player: Player, request: SayToServer) -> _Posting:
        return self._say_to_everyone(player, request.code, request.text)

    def _say_nearby(self, player: Player, code: int, scope: bytes, content: str) -> _Posting:
        """The server's busiest path: every call that is added here shows in the relay benchmark."""
        connection = player.connection
        if scope == _CHANNEL:
            audience = self._channels.channel_of[connection]
        else:
            audience = self._room_audience(player, scope == _ROOM)
        payload = self._spend_on(player, code, scope, content)
        if self._screen.check is not None:
            relay = partial(self._relay, connection, audience, payload)
            return self._post(player, scope.decode().lower(), code, content, payload, relay)
        self._relay(connection, audience, payload)
        connection.reply(payload)
        return None

    def _relay(self, connection: Connection, audience: Audience, payload: bytes) -> None:
        author_id = connection.account_id
        listeners = audience.roster or audience.take_roster()
        self._remember(author_id, listeners, payload, connection.heard_at)
        if author_id in self._blockers:
            audience.send_except(payload, self._router.deaf_to(author_id))
        else:
            audience.send(payload, connection)

    async def _whisper(self, player: Player, recipient: str, content: str) -> None:
        try:
            listener_id, login = await self._community.find_online(recipient)
        except Refusal as refusal:
            friend = None
            if refusal.status is Status.NOT_FOUND and player.friends:
                friend = await self._transact(whispers.friend_named, player.account.id, recipient)
            if friend is None:
                raise
            await self._leave_whisper(player, friend, content)
            return
        payload = self._spend_on(player, Say.code, login.encode(), content)
        tell = partial(self._router.tell, [listener_id], payload, player.account.id)
        await self._post(player, WHISPER, Say.code, content, payload, tell)

    async def _leave_whisper(self, player: Player, friend: Person, content: str) -> None:
        payload = self._spend_on(player, Say.code, friend.login.encode(), content)
        text = content.partition(SEPARATOR)[2]

        async def leave() -> None:
            await self._transact(whispers.leave, player.account.id, friend, text, self._wall_time())
            self._router.change([friend.id], WhisperLeft())

        await self._post(player, WHISPER, Say.code, content, payload, leave)
        sentence = f"{friend.login} is offline, and will get your whisper on coming back."
        player.connection.send(Notice("waiting", sentence, 0).encode())

    async def _say_to_guild(self, player: Player, content: str) -> None:
        if player.guild is None:
            raise Refusal(Status.INVALID, "You are not in a guild.")
        payload = self._spend_on(player, Say.code, _GUILD, content)
        tell = partial(self._router.tell_guild, player.guild.id, payload, player.account.id)
        await self._post(player, "guild", Say.code, content, payload, tell)

    async def _say_to_everyone(self, player: Player, code: int, content: str) -> None:
        payload = self._spend_on(player, code, _SERVER, content)
        if self._channels.is_backed_up:
            raise Refusal(Status.BUSY, "Server-wide chat is busy; try again in a moment.")
        if self._server_lines and player.role is Role.PLAYER:
            self._server_lines.spend(player.account.id)
        tell = partial(self._router.tell_everyone, payload, player.account.id)
        await self._post(player, "server", code, content, payload, tell)

    async def _post(
        self, player: Player, scope: str, code: int, content: str, payload: bytes, deliver: Delivery
    ) -> None:
        """Deliver a line that any hooks allow, and end the request with its echo."""
        if self._screen.check is not None:
            text = content.partition(SEPARATOR)[2] if code == Say.code else content
            chat = Chat(player.login, scope, text)
            await self._screen.post(player.connection, chat, payload, deliver)
            return
        if delivering := deliver():
            await delivering
        player.connection.reply(payload)

    def _spend_on(self, player: Player, code: int, recipient: bytes, content: str) -> bytes:
        if player.mutes:
            require_voice(player, self._wall_time())
        if not player.chats.take(player.connection.heard_at):
            raise Refusal(Status.BUSY, "You are chatting too fast.")
        return encode_payload(code, content.encode(), player.account.login.encode(), recipient)
