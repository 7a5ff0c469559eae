"""`linbound backup` and `linbound restore`."""

import time
from contextlib import nullcontext
from pathlib import Path

import click

from linbound.cli.config import current_configuration
from linbound.config.errors import printable
from linbound.ops.admin.control import CommandFailed
from linbound.ops.admin.folder import as_owner_of, locked
from linbound.store import backups, restoring
from linbound.store.database import StoreError, require_file, sqlite_file

_KIND = "manual"


@click.command()
@click.argument("target", metavar="[FILE]", type=click.Path(path_type=Path), required=False)
def backup(target: Path | None) -> None:
    """Back up the database and the server's key, whether or not the daemon is running.

    FILE is a new file, or a folder to make one in. Default: `backups` in the state folder.
    The backup's path is printed. It holds secrets, so keep it private.
    """
    database, folder = _state("pg_dump")
    require_file(database)
    if target is None:
        with as_owner_of(folder):
            target = backups.make(database, folder, _KIND, time.time())
    else:
        with backups.explained("Cannot back up"):
            target = _back_up_to(target, database, folder)
    click.echo(printable(target))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace the database and the server's key with a backup's. Stop the daemon first.

    The backup is checked, and what it replaces is kept as another backup.
    """
    from linbound.store import migrations

    migrations.revisions()  # Loaded now, since the folder's owner may be unable to read them.
    database, folder = _state("pg_restore")
    with backups.explained("Cannot restore"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        source = file.open("rb")
    with source, as_owner_of(folder), locked(folder):
        restored = restoring.restore(source, database, folder, time.time())
    click.echo(f"Restored {printable(folder)}.")
    click.echo(f"Accounts: {restored.accounts}. Matches: {restored.matches}.")
    if restored.replaced:
        click.echo(f"What was there before is in {printable(restored.replaced)}.")


def _state(postgresql_tool: str) -> tuple[Path, Path]:
    """The database's file and the state folder."""
    settings = current_configuration().settings.daemon
    database = sqlite_file(settings.database, settings.state_dir)
    if database is None:
        raise CommandFailed(
            f"This works on SQLite only. For PostgreSQL use {postgresql_tool}, "
            f"and copy {settings.state_dir / backups.IDENTITY[0]} yourself."
        )
    return database, settings.state_dir


def _back_up_to(target: Path, database: Path, folder: Path) -> Path:
    if target.is_dir():
        target /= backups.name_for(_KIND, time.time())
    if target.exists():
        raise StoreError(f"{target} exists already")
    if not target.parent.is_dir():
        raise StoreError(f"there is no folder {target.parent}")
    # Elsewhere the file is the caller's, since the daemon's user may not be able to write there.
    inside = target.resolve().is_relative_to(folder.resolve())
    with (
        as_owner_of(folder) if inside else nullcontext(),
        backups.whole_file(target) as file,
        as_owner_of(folder),
    ):
        backups.write(database, folder, file)
    return target
