"""Reports, roles, and moderators' requests."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from linbound.lobby.connection import Connection
from linbound.lobby.handlers.matches import stream
from linbound.lobby.moderation import CODE_SECONDS, MAX_SECONDS, parse_block
from linbound.lobby.players import Player
from linbound.lobby.requests import ALWAYS, LOGGED_IN, request
from linbound.store import reports
from linbound.store.authority import Actor, require_role
from linbound.store.sanctions import Target
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.community_events import Admission, Measure, Notice, Role
from linbound.wire.event import Event
from linbound.wire.fields import number, one_of, text

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

Kind = Annotated[str, one_of("account", "address")]
Seconds = Annotated[int, number(0, MAX_SECONDS)]
Flag = Annotated[int, number(0, 1)]
Page = Annotated[int, number(0, 10_000)]
ReportNumber = Annotated[int, number(1, 2**31 - 1)]


@request(Code.REPORT, LOGGED_IN)
async def report(
    lobby: "Lobby", player: Player, login: str, reason: Annotated[str, text(400)]
) -> None:
    """Complain of a player. The server attaches what they said within the reporter's hearing."""
    community, backend, own_id = lobby.community, lobby.backend, player.account.id
    with community.report(player):
        reported = await backend.transact(reports.vet, own_id, login)
        origin, now = player.connection.origin, backend.wall_time()
        lines = community.chat.quote(reported.id, own_id, origin, lobby.clock.seconds(), now)
        filed, staff = await backend.transact(reports.file, own_id, reported, reason, lines, now)
    notice = Notice("report", f"Report {filed} is about {reported.login}.", 0)
    community.courier.tell(staff, notice.encode())
    player.connection.done(filed)


@request(Code.ROLE, ALWAYS)
async def role(
    lobby: "Lobby",
    connection: Connection,
    login: str = "",
    role: Annotated[str, one_of(*Role)] = "",
) -> None:
    """With no fields, say how newcomers can get in. With both, set an account's role."""
    if not (login or role):
        settings = lobby.settings.community
        connection.reply(Admission(settings.admits_new_guests, settings.registration).encode())
    elif connection.player is None:
        raise Refusal(Status.INVALID, "Log in first.")
    elif not role:
        raise Refusal(Status.INVALID, "The role is missing; 0x03 separates fields.")
    else:
        await lobby.community.moderation.grant(_actor(connection.player), login, Role(role))


@request(Code.MUTE, LOGGED_IN)
async def mute(
    lobby: "Lobby",
    player: Player,
    kind: Kind,
    target: str,
    seconds: Seconds,
    reason: str,
    shorten: Flag = 0,
) -> None:
    """Keep a target from chatting for some seconds, or with 0 for good."""
    actor, whom = _speaker(lobby, player), _target(kind, target)
    await lobby.community.moderation.impose(
        actor, Measure.MUTE, whom, seconds or None, reason, shorten=bool(shorten)
    )


@request(Code.BAN, LOGGED_IN)
async def ban(
    lobby: "Lobby",
    player: Player,
    kind: Kind,
    target: str,
    seconds: Seconds,
    reason: str,
    shorten: Flag = 0,
) -> None:
    """Keep a target off the server for some seconds, or with 0 for good."""
    actor, whom = _speaker(lobby, player), _target(kind, target)
    await lobby.community.moderation.impose(
        actor, Measure.BAN, whom, seconds or None, reason, shorten=bool(shorten)
    )


@request(Code.UNBAN, LOGGED_IN)
async def lift(
    lobby: "Lobby",
    player: Player,
    measure: Annotated[str, one_of(*Measure)],
    kind: Kind,
    target: str,
    reason: str = "",
) -> None:
    """Undo a ban or a mute."""
    moderation = lobby.community.moderation
    await moderation.lift(_actor(player), Measure(measure), _target(kind, target), reason)


@request(Code.DISCONNECT, LOGGED_IN)
async def disconnect(lobby: "Lobby", player: Player, kind: Kind, target: str, reason: str) -> None:
    """Close a target's connections."""
    actor = _speaker(lobby, player)
    await lobby.community.moderation.disconnect(actor, _target(kind, target), reason)


@request(Code.NOTICE, LOGGED_IN)
async def announce(lobby: "Lobby", player: Player, text: str) -> None:
    """Send a notice to everyone."""
    await lobby.community.moderation.announce(_speaker(lobby, player), text)


@request(Code.BANS, LOGGED_IN)
async def list_sanctions(lobby: "Lobby", player: Player, page: Page = 0) -> None:
    """List the bans and mutes in force."""
    _send_rows(player, await lobby.community.moderation.sanctions(_actor(player), page))


@request(Code.AUDIT, LOGGED_IN)
async def list_audit(lobby: "Lobby", player: Player, page: Page = 0) -> None:
    """List what moderators have done."""
    _send_rows(player, await lobby.community.moderation.audit(_actor(player), page))


@request(Code.REPORTS, LOGGED_IN)
async def list_reports(
    lobby: "Lobby", player: Player, page: Page = 0, report: ReportNumber = 0
) -> None:
    """List the open reports, or give one with its chat."""
    moderation = lobby.community.moderation
    if report:
        info, lines = await moderation.read_report(_actor(player), report)
        await stream(player.connection, (row.encode() for row in (info, *lines)))
    else:
        _send_rows(player, await moderation.reports(_actor(player), page))


@request(Code.CLOSE_REPORT, LOGGED_IN)
async def close_report(
    lobby: "Lobby", player: Player, report: ReportNumber, reason: str = ""
) -> None:
    """Mark a report as dealt with."""
    await lobby.community.moderation.close_report(_actor(player), report, reason)


@request(Code.SHARED_ADDRESSES, LOGGED_IN)
async def list_sharing(
    lobby: "Lobby", player: Player, kind: Kind, target: str, page: Page = 0
) -> None:
    """List the accounts seen at an address, or at any of an account's."""
    moderation = lobby.community.moderation
    _send_rows(player, await moderation.sharing(_actor(player), _target(kind, target), page))


@request(Code.INVITATION_CODE, LOGGED_IN)
async def make_code(lobby: "Lobby", player: Player, seconds: Seconds = CODE_SECONDS) -> None:
    """Make a code that lets one person register."""
    code = await lobby.community.moderation.make_code(_actor(player), seconds)
    player.connection.reply(code.encode())


def _actor(player: Player) -> Actor:
    require_role(player.ties.role, Role.MODERATOR)  # Spares the store, which has the last word.
    return Actor(player.account.id, player.login, player.connection.origin)


def _speaker(lobby: "Lobby", player: Player) -> Actor:
    """The actor of a request whose text players will be shown."""
    actor = _actor(player)
    lobby.community.require_voice(player)
    return actor


def _target(kind: str, target: str) -> Target:
    return parse_block(target) if kind == "address" else target


def _send_rows(player: Player, rows: Iterable[Event]) -> None:
    for row in rows:
        player.connection.send_row(row.encode())
