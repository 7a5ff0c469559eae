"""Registering, logging in, and looking players up."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

from linbound.identity.levels import STARTING_POINTS, level_for
from linbound.identity.names import name_key, prepare_name
from linbound.lobby.connection import Connection
from linbound.lobby.fields import Secret
from linbound.lobby.players import Player
from linbound.lobby.requests import ALWAYS, ANONYMOUS, LOGGED_IN, request
from linbound.store.accounts import Account
from linbound.wire.codes import PROTOCOL_VERSION, Code, Refusal, Status
from linbound.wire.lobby_events import PlayerInfo

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

Hidden = Annotated[str, Secret]


@request(Code.REGISTER, ALWAYS)
async def register(lobby: "Lobby", connection: Connection, login: str, password: Hidden) -> None:
    """Make an account, or make a guest's account a full one."""
    name, guest = prepare_name(login), connection.player
    if guest is None or guest.account.password_hash is not None:
        await lobby.credentials.register(connection.origin, name, password)
        return
    old = guest.account
    renames = name.display != old.login
    if renames and guest.member is not None:
        raise Refusal(Status.INVALID, "Leave your room before you change your name.")
    with lobby.renaming(old) if renames else nullcontext():
        account = await lobby.credentials.promote(connection.origin, old, name, password)
    # By now another login may have replaced this one.
    if player := lobby.online.pop(old.key, None):
        player.account = account
        lobby.online[account.key] = player


@request(Code.LOGIN, ANONYMOUS)
async def log_in(
    lobby: "Lobby", connection: Connection, login: str, password: Hidden, version: str = ""
) -> None:
    """Log in by password, and get a ticket."""
    _check_version(version)
    account = await lobby.credentials.check_password(connection.origin, login, password)
    lobby.check_entry(account.points, account)
    with lobby.place_reserved(account):
        account, ticket = await lobby.credentials.issue_ticket(account)
    _welcome(lobby, connection, account, ticket)


@request(Code.TICKET_LOGIN, ANONYMOUS)
async def log_in_by_ticket(
    lobby: "Lobby", connection: Connection, login: str, ticket: Hidden, version: str = ""
) -> None:
    """Log in by ticket, which stays valid."""
    _check_version(version)
    account = await lobby.credentials.check_ticket(connection.origin, login, ticket)
    lobby.check_entry(account.points, account)
    _welcome(lobby, connection, account, ticket)


@request(Code.GUEST_LOGIN, ANONYMOUS)
async def log_in_as_guest(
    lobby: "Lobby", connection: Connection, name: str, version: str = ""
) -> None:
    """Make a guest account and log in to it."""
    _check_version(version)
    lobby.check_entry(STARTING_POINTS)
    with lobby.place_reserved():
        guest, ticket = await lobby.credentials.create_guest(connection.origin, prepare_name(name))
    _welcome(lobby, connection, guest, ticket)


@request(Code.CHANGE_PASSWORD, LOGGED_IN)
async def change_password(
    lobby: "Lobby", player: Player, old_password: Hidden, new_password: Hidden
) -> None:
    """Change the password, and end every ticket."""
    if player.account.password_hash is None:
        raise Refusal(Status.INVALID, "A guest has no password; register to choose one.")
    origin = player.connection.origin
    await lobby.credentials.change_password(origin, player.login, old_password, new_password)


@request(Code.PLAYER_INFO, LOGGED_IN)
async def player_info(lobby: "Lobby", player: Player, login: str = "") -> None:
    """Describe an account, whether or not it is online."""
    online = lobby.online.get(name_key(login) or "") if login else player
    account = online.account if online else await lobby.credentials.find(login)
    player.connection.reply(_describe(account))


def _check_version(version: str) -> None:
    if version != PROTOCOL_VERSION:
        sentence = f"This server speaks protocol version {PROTOCOL_VERSION}."
        raise Refusal(Status.UNSUPPORTED_VERSION, sentence)


def _welcome(lobby: "Lobby", connection: Connection, account: Account, ticket: str) -> None:
    if connection.closed:
        return
    player = lobby.admit(connection, account)
    connection.done(account.login, ticket)
    connection.send(_describe(account))
    if member := lobby.rooms.seat_of(account.id):
        member.room.return_to(member, player)


def _describe(account: Account) -> bytes:
    level = level_for(account.points)
    return PlayerInfo(
        account.login, level, "", account.points, account.gold, account.wins, account.games, ""
    ).encode()
