"""Admins' requests."""

from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from linbound.lobby import overview
from linbound.lobby.handlers.matches import base64_pieces, stream
from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, request
from linbound.store.authority import PAGE_SIZE, Actor, require_role
from linbound.wire.codes import Code
from linbound.wire.community_events import Role
from linbound.wire.fields import Secret, number, one_of
from linbound.wire.operator_events import ExportPiece

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby


@request(Code.OVERVIEW, LOGGED_IN)
def send_overview(lobby: "Lobby", player: Player) -> None:
    """Give the server's counts."""
    require_role(player.ties.role, Role.ADMIN)
    player.connection.reply(overview.summary(lobby).encode())


@request(Code.ONLINE, LOGGED_IN)
def list_online(
    lobby: "Lobby",
    player: Player,
    page: Annotated[int, number(0, 100_000)] = 0,
    search: str = "",
    room: Annotated[int, number(0, 2**32)] = 0,
) -> None:
    """List those online: all, those whose login holds some text, or those in a room."""
    require_role(player.ties.role, Role.ADMIN)
    found = overview.find_players(lobby, search, room)
    for each in islice(found, page * PAGE_SIZE, (page + 1) * PAGE_SIZE):
        row = overview.describe(each)
        if row.role not in (Role.PLAYER, Role.MODERATOR) and each is not player:
            row = replace(row, address="")
        player.connection.send_row(row.encode())


@request(Code.ADMINISTER, LOGGED_IN)
async def administer(
    lobby: "Lobby",
    player: Player,
    action: Annotated[str, one_of("add-user", "reset-password", "export", "delete", "drain")],
    login: str = "",
    password: Annotated[str, Secret] = "",
) -> None:
    """Act on an account, or drain the server."""
    require_role(player.ties.role, Role.ADMIN)  # Spares the store, which has the last word.
    actor, administration = Actor(player.account.id, player.login), lobby.administration
    match action:
        case "add-user":
            await administration.add_user(actor, login, password, Role.PLAYER)
        case "reset-password":
            await administration.reset_password(actor, login, password)
        case "export":
            pieces = base64_pieces((await administration.export(actor, login)).encode())
            await stream(player.connection, (ExportPiece(piece).encode() for piece in pieces))
        case "delete":
            await administration.delete(actor, login)
        case "drain":
            await administration.drain(actor)
