"""Registering, logging in, and looking players up."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Annotated

from sqlalchemy import Connection as Transaction

from linbound.lobby.connection import Connection
from linbound.lobby.credentials import Entry, find_account
from linbound.lobby.players import Player
from linbound.lobby.requests import ALWAYS, ANONYMOUS, LOGGED_IN, request
from linbound.lobby.ties import Sanctioned
from linbound.store import guilds
from linbound.store.accounts import Account
from linbound.store.errors import Unconfirmed
from linbound.store.identity.levels import STARTING_POINTS, level_for
from linbound.store.identity.names import name_key, prepare_name
from linbound.store.standing import Guild, Sanction
from linbound.wire.codes import PROTOCOL_VERSION, CloseReason, Code, Refusal, Status
from linbound.wire.community_events import Renamed
from linbound.wire.fields import Secret
from linbound.wire.lobby_events import PlayerInfo

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

Hidden = Annotated[str, Secret]


@request(Code.REGISTER, ALWAYS)
async def register(
    lobby: "Lobby",
    connection: Connection,
    login: str,
    password: Hidden,
    invitation_code: Hidden = "",
) -> None:
    """Make an account, or make a guest's account a full one."""
    require_privacy(connection)
    code = _required_code(lobby, invitation_code)
    name, guest = prepare_name(login), connection.player
    if guest is None or not guest.account.is_guest:
        await lobby.credentials.register(connection.origin, name, password, code)
        return
    old = guest.account
    renames = name.display != old.login
    if renames:
        lobby.community.require_voice(guest)  # Friends and the guild would be told the name.
    if renames and guest.member is not None:
        raise Refusal(Status.INVALID, "Leave your room before you change your name.")
    with lobby.renaming(old) if renames else nullcontext(), _changing_secrets(lobby, guest):
        account, ticket = await lobby.credentials.sign_up(
            connection.origin, name, password, code, old.id
        )
    lobby.keep_current(account)
    connection.done(account.login, ticket)
    if renames:
        _tell_of_new_name(lobby, guest, old.login, account.login)


@request(Code.LOGIN, ANONYMOUS)
async def log_in(
    lobby: "Lobby", connection: Connection, login: str, password: Hidden, version: str = ""
) -> None:
    """Log in by password, and get a ticket."""
    _check_version(version)
    require_privacy(connection)
    account = await lobby.credentials.check_password(connection.origin, login, password)
    lobby.check_entry(account.points, account)
    with lobby.place_reserved(account):
        entry = await lobby.credentials.enter_with_new_ticket(connection.origin, account)
    await _welcome(lobby, connection, entry)


@request(Code.TICKET_LOGIN, ANONYMOUS)
async def log_in_by_ticket(
    lobby: "Lobby", connection: Connection, login: str, ticket: Hidden, version: str = ""
) -> None:
    """Log in by ticket, which stays valid."""
    _check_version(version)
    entry = await lobby.credentials.enter_by_ticket(connection.origin, login, ticket)
    if not entry.account.is_guest:
        require_privacy(connection)
    elif not lobby.settings.community.guests:
        raise _no_guests()
    lobby.check_entry(entry.account.points, entry.account)
    await _welcome(lobby, connection, entry)


@request(Code.GUEST_LOGIN, ANONYMOUS)
async def log_in_as_guest(
    lobby: "Lobby", connection: Connection, name: str, version: str = ""
) -> None:
    """Make a guest account and log in to it."""
    _check_version(version)
    if not lobby.settings.community.admits_new_guests:
        raise _no_guests()
    lobby.check_entry(STARTING_POINTS)
    with lobby.place_reserved():
        entry = await lobby.credentials.enter_as_guest(connection.origin, prepare_name(name))
    await _welcome(lobby, connection, entry)


@request(Code.CHANGE_PASSWORD, LOGGED_IN)
async def change_password(
    lobby: "Lobby", player: Player, old_password: Hidden, new_password: Hidden
) -> None:
    """Change the password, and end every ticket."""
    require_privacy(player.connection)
    if player.account.is_guest:
        raise Refusal(Status.INVALID, "A guest has no password; register to choose one.")
    origin, account_id = player.connection.origin, player.account.id
    with _changing_secrets(lobby, player):
        await lobby.credentials.change_password(origin, account_id, old_password, new_password)


@request(Code.END_TICKET, ALWAYS)
async def end_ticket(lobby: "Lobby", connection: Connection, login: str, ticket: Hidden) -> None:
    """Make a ticket stop working, as a device does when its user logs out."""
    await lobby.credentials.end_ticket(login, ticket)


@request(Code.PLAYER_INFO, LOGGED_IN)
async def player_info(lobby: "Lobby", player: Player, login: str = "") -> None:
    """Describe an account, whether or not it is online."""
    key = name_key(login) or ""
    online = lobby.logins.online_as(key) if login else player
    if isinstance(online, Player):
        account, guild = online.account, online.ties.guild
    else:
        account, guild = await lobby.backend.transact(_look_up, key, lobby.backend.wall_time())
    player.connection.reply(_describe(lobby, account, guild))


def _look_up(transaction: Transaction, key: str, now: float) -> tuple[Account, Guild | None]:
    account = find_account(transaction, key, now)
    return account, guilds.guild_of(transaction, account.id)


def require_privacy(connection: Connection) -> None:
    """Refuse a connection that is not fit for a full account's secrets."""
    if connection.peer.guests_only:
        raise Refusal(Status.FORBIDDEN, "Only guests may play over plain HTTP; use HTTPS.")


def _no_guests() -> Refusal:
    return Refusal(Status.FORBIDDEN, "This server takes no guests.")


def _required_code(lobby: "Lobby", offered: str) -> str | None:
    """The invitation code that a registration must spend, if it must spend one."""
    registration = lobby.settings.community.registration
    if registration == "open":
        return None
    if registration == "closed":
        raise Refusal(Status.FORBIDDEN, "This server takes no new accounts.")
    if not offered:
        raise Refusal(Status.FORBIDDEN, "You need an invitation code to register here.")
    return offered


@contextmanager
def _changing_secrets(lobby: "Lobby", player: Player) -> Iterator[None]:
    """A login that replaced the player's meanwhile came by the old secrets, and so must end."""
    try:
        yield
    except Unconfirmed:
        # Our copy of the account may be wrong now, and a new login reads it afresh.
        if isinstance(login := lobby.logins.get(player.account.id), Player):
            lobby.switchboard.close(login.connection, CloseReason.SLOW)
        raise
    if player.connection.closed:
        kick = Sanctioned(None, Sanction("this account has a new password.", None), None)
        lobby.community.courier.change([player.account.id], kick)


def _tell_of_new_name(lobby: "Lobby", player: Player, old_login: str, login: str) -> None:
    courier, news = lobby.community.courier, Renamed(old_login, login).encode()
    courier.update(player)
    courier.tell(player.ties.friends, news)
    if player.ties.guild:
        courier.tell_guild(player.ties.guild.id, news)


def _check_version(version: str) -> None:
    if version != PROTOCOL_VERSION:
        sentence = f"This server speaks protocol version {PROTOCOL_VERSION}."
        raise Refusal(Status.UNSUPPORTED_VERSION, sentence)


async def _welcome(lobby: "Lobby", connection: Connection, entry: Entry) -> None:
    if connection.closed:
        return
    account = entry.account
    player = lobby.admit(connection, account)
    lobby.community.arrived(player, entry.standing)
    connection.done(account.login, entry.ticket)
    connection.send(_describe(lobby, account, player.ties.guild))
    lobby.rooms.return_to_seat(player)
    lobby.community.greet(player)
    await lobby.community.courier.claim(player)


def _describe(lobby: "Lobby", account: Account, guild: Guild | None) -> bytes:
    return PlayerInfo(
        account.login,
        level_for(account.points),
        guild.name if guild else "",
        account.points,
        account.gold,
        account.wins,
        account.games,
        lobby.shop.worn(account),
    ).encode()
