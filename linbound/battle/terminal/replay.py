"""`linbound replay`: shows a stored match in the terminal."""

import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import click
from rich.console import Console

from linbound.battle.maps import load_maps
from linbound.battle.settings import ArtillerySettings
from linbound.battle.terminal.scenes import Recording, stage
from linbound.battle.terminal.showing import show, speed_option
from linbound.battle.terrain import Mask
from linbound.cli.boards import show_boards
from linbound.cli.config import current_configuration
from linbound.cli.connecting import Connecting, connection_options
from linbound.cli.passwords import read_password
from linbound.cli.running import INTERRUPTED, run
from linbound.client import Disconnected, Refusal, Replay
from linbound.client.client import connect_by
from linbound.config import Settings
from linbound.config.errors import printable
from linbound.net.route import Route
from linbound.ops.admin.folder import as_owner_of
from linbound.store import replays
from linbound.store.database import Database, StoreError
from linbound.wire.codes import DEFAULT_GAME, DEFAULT_PORT
from linbound.wire.envelope import MalformedDatagram

_LISTED = 20


@click.command()
@click.argument("match_id", metavar="[ID]", required=False)
@click.option("--server", metavar="HOST[:PORT]", help="Fetch it from this server.")
@click.option("--login", help="Log in to the server with this account, not as a new guest.")
@speed_option
@connection_options
def replay(
    match_id: str | None,
    server: str | None,
    login: str | None,
    speed: float,
    connecting: Connecting,
) -> None:
    """Show the match with this ID.

    Without --server it is read from the database that your settings name, whether or not the
    daemon is running. Without an ID, the latest replays there are listed.
    """
    if server is None and login is not None:
        raise click.UsageError("--login needs --server.")
    if match_id is None:
        if server is not None:
            raise click.UsageError("--server needs a match's ID.")
        _list(current_configuration().settings)
        return
    match_id = printable(match_id.strip().lower())
    try:
        if server is None:
            stored, mask = _read(current_configuration().settings, match_id)
        else:
            stored, mask = _fetch(connecting.route(server, DEFAULT_PORT), login, match_id)
    except MalformedDatagram as error:
        raise click.ClickException(f"This is {error}.") from None
    try:
        if stored.room.game == DEFAULT_GAME:
            _show_battle(stored, mask, speed)
        else:
            show_boards(Console(), stored, speed)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _show_battle(stored: Replay, mask: Mask | None, speed: float) -> None:
    if mask is None or mask.hash != stored.match.mask_hash:
        name = printable(stored.match.ground[0])
        raise click.ClickException(f"The map {name} has been changed or removed since that match.")
    events = [moment.event for moment in stored.moments]
    show(Console(), stage(Recording(mask, stored.match.teams, events)), speed)


def _list(settings: Settings) -> None:
    with _database(settings) as database:
        latest = database.transact(replays.newest, _LISTED)
    for match_id, finished_at, game, room_type, map in latest:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(finished_at))
        click.echo(printable(f"{match_id}  {when}  {game}  {room_type:6}  {map}".rstrip()))
    if not latest:
        click.echo("There are no replays yet.")


def _read(settings: Settings, match_id: str) -> tuple[Replay, Mask | None]:
    with _database(settings) as database:
        packed = database.transact(replays.find, match_id)
    if packed is None:
        raise click.ClickException(
            f"There is no replay of {match_id} here. `linbound replay` lists the latest."
        )
    stored = Replay.from_packed(packed)
    if stored.room.game != DEFAULT_GAME:
        return stored, None
    name, side = stored.match.ground
    map = load_maps(settings.section(ArtillerySettings).maps_dir)[0].get(name)
    return stored, map.sides.get(side) if map else None


@contextmanager
def _database(settings: Settings) -> Iterator[Database]:
    url, folder = settings.daemon.database, settings.daemon.state_dir
    try:
        with as_owner_of(folder), closing(Database.open_current(url, folder)) as database:
            yield database
    except StoreError as error:
        raise click.ClickException(printable(error)) from None


def _fetch(route: Route, login: str | None, match_id: str) -> tuple[Replay, Mask | None]:
    password = read_password() if login else ""

    async def fetch(reactor: Any) -> tuple[Replay, Mask | None]:
        async with await connect_by(reactor, route, wait_for_restart=False) as client:
            if login:
                await client.log_in(login, password)
            else:
                await client.log_in_as_guest(f"viewer{secrets.token_hex(4)}")
            stored = await client.fetch_replay(match_id)
            if stored.room.game != DEFAULT_GAME:
                return stored, None
            return stored, await client.fetch_mask(*stored.match.ground)

    return run(fetch, Disconnected, Refusal, ValueError)
