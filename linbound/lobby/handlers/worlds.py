"""The world list, and taking a login from one world's page to another's."""

from typing import TYPE_CHECKING

from linbound.lobby.connection import Connection
from linbound.lobby.handlers.accounts import Hidden, require_privacy
from linbound.lobby.requests import ALWAYS, ANONYMOUS, request
from linbound.lobby.ties import Pass
from linbound.wire.codes import Code, Refusal, Status

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby


@request(Code.WORLDS, ALWAYS)
def list_worlds(lobby: "Lobby", connection: Connection) -> None:
    """List every world, this one included."""
    for world in lobby.community.courier.worlds():
        connection.send_row(world.encode())


@request(Code.SEND_TICKET, ALWAYS)
async def send_ticket(
    lobby: "Lobby", connection: Connection, world: str, login: str, ticket: Hidden
) -> None:
    """Swap a ticket for a code that is fit for a link: it works once, soon, and on one world."""
    account = (await lobby.credentials.enter_by_ticket(connection.origin, login, ticket)).account
    held = Pass(account.login, ticket, account.is_guest)
    if not held.guest:
        require_privacy(connection)
    connection.done(await lobby.community.courier.send_ahead(world, held))


@request(Code.COLLECT_TICKET, ANONYMOUS)
async def collect_ticket(lobby: "Lobby", connection: Connection, code: Hidden) -> None:
    """Swap a code back for its ticket."""
    held = await lobby.community.courier.collect(code)
    if held is None:
        raise Refusal(Status.NOT_FOUND, "That link has been used, or is too old.")
    if not held.guest:
        require_privacy(connection)
    connection.done(held.login, held.ticket, int(held.guest))
