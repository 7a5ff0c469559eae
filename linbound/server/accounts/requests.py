"""Registering, logging in, looking players up, and taking a login to another world."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from sqlalchemy import Connection as Transaction

from linbound.config.community import CommunitySettings
from linbound.server.accounts.credentials import Applicant, Credentials, Entry, find_account
from linbound.server.accounts.gate import LoginGate
from linbound.server.accounts.notices import require_voice
from linbound.server.accounts.passes import Pass
from linbound.server.accounts.worlds import Worlds
from linbound.server.backend import Backend
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Logins, Player
from linbound.server.sessions.manager import ConnectionManager
from linbound.server.signal import Signal
from linbound.store import guilds
from linbound.store.accounts import Account
from linbound.store.errors import Unconfirmed
from linbound.store.identity.levels import level_for
from linbound.store.identity.names import name_key, prepare_name
from linbound.store.standing import Guild
from linbound.wire.codes import PROTOCOL_VERSION, CloseReason, Refusal, Status
from linbound.wire.community_events import Renamed, World
from linbound.wire.lobby_events import PlayerInfo
from linbound.wire.requests import accounts as requests


class AccountHandlers:
    """`worn` gives the items that an account wears, as a field."""

    def __init__(
        self,
        settings: CommunitySettings,
        backend: Backend,
        manager: ConnectionManager,
        logins: Logins,
        credentials: Credentials,
        gate: LoginGate,
        worlds: Worlds,
        worn: Callable[[Account], str],
    ) -> None:
        self.on_renaming = Signal[[Player]]()
        self.on_renamed = Signal[[Player, Renamed]]()
        self.on_secrets_changed = Signal[[int]]()
        """An account's login, on any world, came by a ticket or password that has since ended."""
        self._settings = settings
        self._backend = backend
        self._manager = manager
        self._logins = logins
        self._credentials = credentials
        self._gate = gate
        self._worlds = worlds
        self._worn = worn

    @handler
    async def register(self, connection: Connection, request: requests.Register) -> None:
        require_privacy(connection)
        code = self._required_code(request.invitation_code)
        name, guest = prepare_name(request.login), self._logins.player_on(connection)
        applicant = Applicant(connection.origin, name, code)
        if guest is None or not guest.account.is_guest:
            await self._credentials.register(applicant, request.password)
            return
        old = guest.account
        if renames := name.display != old.login:
            require_voice(guest, self._backend.wall_time())  # Friends would be told the name.
            if guest.room_number:
                raise Refusal(Status.INVALID, "Leave your room before you change your name.")
            self.on_renaming(guest)
        with self._gate.renaming(old.id) if renames else nullcontext(), self._new_secrets(guest):
            applicant = applicant._replace(guest_id=old.id)
            account, ticket = await self._credentials.sign_up(applicant, request.password)
        self._worlds.keep_current(account)
        connection.done(account.login, ticket)
        if renames:
            self.on_renamed(guest, Renamed(old.login, account.login))

    @handler
    async def log_in(self, connection: Connection, request: requests.LogIn) -> None:
        _check_version(request.version)
        require_privacy(connection)
        origin = connection.origin
        account = await self._credentials.check_password(origin, request.login, request.password)
        with self._gate.place_reserved(account):
            entry = await self._credentials.enter_with_new_ticket(origin, account)
        await self._welcome_back(connection, entry)

    async def log_in_bare(self, origin: bytes, login: str, password: str) -> Account:
        """Check a login of the bare dialect, which has no tickets."""
        self._backend.require_running()  # Or a stream of logins could keep the store busy.
        account = await self._credentials.check_password(origin, login, password)
        account = await self._credentials.enter_without_ticket(origin, account)
        self._gate.check(account)
        return account

    @handler
    async def log_in_by_ticket(
        self, connection: Connection, request: requests.LogInByTicket
    ) -> None:
        _check_version(request.version)
        entry = await self._redeem(connection, request.login, request.ticket)
        if entry.account.is_guest and not self._settings.guests:
            raise _no_guests()
        self._gate.check(entry.account)
        await self._welcome_back(connection, entry)

    @handler
    async def log_in_as_guest(self, connection: Connection, request: requests.LogInAsGuest) -> None:
        _check_version(request.version)
        if not self._settings.admits_new_guests:
            raise _no_guests()
        with self._gate.place_reserved():
            name = prepare_name(request.name)
            entry = await self._credentials.enter_as_guest(connection.origin, name)
        await self._welcome(connection, entry)

    @handler
    async def change_password(self, player: Player, request: requests.ChangePassword) -> None:
        require_privacy(player.connection)
        if player.account.is_guest:
            raise Refusal(Status.INVALID, "A guest has no password; register to choose one.")
        with self._new_secrets(player):
            await self._credentials.change_password(
                player.origin, player.account.id, request.old_password, request.new_password
            )

    @handler
    async def use_link(self, connection: Connection, request: requests.UsePasswordLink) -> None:
        require_privacy(connection)
        if not request.password:
            connection.done((await self._credentials.owner_of_link(request.secret)).login)
            return
        account = await self._credentials.use_link(
            connection.origin, request.secret, request.password
        )
        connection.done(account.login)
        self.on_secrets_changed(account.id)

    @handler
    async def end_ticket(self, connection: Connection, request: requests.EndTicket) -> None:
        await self._credentials.end_ticket(request.login, request.ticket)

    @handler
    async def look_up(self, player: Player, request: requests.LookUpPlayer) -> PlayerInfo:
        key = name_key(request.login) or ""
        online = self._logins.online_as(key) if request.login else player
        if isinstance(online, Player):
            return self._describe(online.account, online.guild)
        return self._describe(
            *await self._backend.transact(_look_up, key, self._backend.wall_time())
        )

    @handler
    def list_worlds(self, connection: Connection, request: requests.ListWorlds) -> list[World]:
        return self._worlds.rows()

    @handler
    async def send_ticket(self, connection: Connection, request: requests.SendTicket) -> None:
        account = (await self._redeem(connection, request.login, request.ticket)).account
        held = Pass(account.login, request.ticket, account.is_guest)
        connection.done(await self._worlds.send_ahead(request.world, held))

    @handler
    async def collect_ticket(self, connection: Connection, request: requests.CollectTicket) -> None:
        held = await self._worlds.collect(request.link_code)
        if held is None:
            raise Refusal(Status.NOT_FOUND, "That link has been used, or is too old.")
        if not held.guest:
            require_privacy(connection)
        connection.done(held.login, held.ticket, int(held.guest))

    async def _redeem(self, connection: Connection, login: str, ticket: str) -> Entry:
        entry = await self._credentials.enter_by_ticket(connection.origin, login, ticket)
        if not entry.account.is_guest:
            require_privacy(connection)
        return entry

    async def _welcome_back(self, connection: Connection, entry: Entry) -> None:
        self._backend.require_running()  # A server that has begun to stop restores no seat.
        await self._welcome(connection, entry)

    async def _welcome(self, connection: Connection, entry: Entry) -> None:
        if not connection.closed:
            player = self._manager.log_in(connection, entry.account, entry.standing)
            connection.done(player.login, entry.ticket)
            connection.send(self._describe(player.account, player.guild).encode())
            self._logins.on_login(player)
            await self._worlds.claim(player)

    @contextmanager
    def _new_secrets(self, player: Player) -> Iterator[None]:
        try:
            yield
        except Unconfirmed:
            # Our copy of the account may be wrong now, and a new login reads it afresh.
            if login := self._logins.get(player.account.id):
                self._manager.end(login, CloseReason.SLOW)
            raise
        if player.connection.closed:  # Another login may have replaced it meanwhile.
            self.on_secrets_changed(player.account.id)

    def _required_code(self, offered: str) -> str | None:
        """The invitation code that a registration must spend, if it must spend one."""
        if self._settings.registration == "open":
            return None
        if self._settings.registration == "closed":
            raise Refusal(Status.FORBIDDEN, "This server takes no new accounts.")
        if not offered:
            raise Refusal(Status.FORBIDDEN, "You need an invitation code to register here.")
        return offered

    def _describe(self, account: Account, guild: Guild | None) -> PlayerInfo:
        level, guild_name = level_for(account.points), guild.name if guild else ""
        figures = account.points, account.gold, account.wins, account.games
        worn = self._worn(account)
        return PlayerInfo(account.login, level, guild_name, *figures, worn, account.is_program)


def _look_up(transaction: Transaction, key: str, now: float) -> tuple[Account, Guild | None]:
    account = find_account(transaction, key, now)
    return account, guilds.guild_of(transaction, account.id)


def require_privacy(connection: Connection) -> None:
    """Refuse a connection that is not fit for a full account's secrets."""
    if connection.peer.guests_only:
        raise Refusal(Status.FORBIDDEN, "Only guests may play over plain HTTP; use HTTPS.")


def _no_guests() -> Refusal:
    return Refusal(Status.FORBIDDEN, "This server takes no guests.")


def _check_version(version: str) -> None:
    if version != PROTOCOL_VERSION:
        sentence = f"This server speaks protocol version {PROTOCOL_VERSION}."
        raise Refusal(Status.UNSUPPORTED_VERSION, sentence)
