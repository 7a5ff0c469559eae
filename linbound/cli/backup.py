"""`linbound backup` and `linbound restore`."""

import time
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from linbound.cli.config import current_configuration
from linbound.config import ConfigError, Configuration
from linbound.config.errors import printable
from linbound.config.loading import given_paths, settings_at
from linbound.ops.admin import host_files
from linbound.ops.admin.control import CommandFailed
from linbound.ops.admin.folder import as_owner_of, locked
from linbound.store import backups, restoring
from linbound.store.database import StoreError, require_file, sqlite_file

_KIND = "manual"


@click.command()
@click.argument("target", metavar="[FILE]", type=click.Path(path_type=Path), required=False)
def backup(target: Path | None) -> None:
    """Back up the database, key, settings and maps, whether or not the daemon is running.

    FILE is a new file, or a folder to make one in. Default: `backups` in the state folder.
    The backup's path is printed. It holds secrets, so keep it private.
    """
    configuration = current_configuration()
    database, folder = _state(configuration, "pg_dump")
    require_file(database)
    with as_owner_of(folder):
        extras = host_files.gather(configuration, folder, _warn)
    if target is None:
        with as_owner_of(folder):
            target = backups.make(database, folder, _KIND, time.time(), extras=extras)
    else:
        with backups.explained("Cannot back up"):
            target = _back_up_to(target, database, folder, extras)
    click.echo(printable(target))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Also replace settings and files that differ.")
def restore(file: Path, overwrite: bool) -> None:
    """Replace the database and the server's key with a backup's. Stop the daemon first.

    Settings, maps and other files are written where they are missing. The backup is checked, and
    what it replaces is kept as another backup.
    """
    from linbound.store import migrations

    migrations.revisions()  # Loaded now, since the folder's owner may be unable to read them.
    options = click.get_current_context().find_root().params
    place, existing = settings_at(options["path"])
    with suppress(ConfigError):  # The backup may hold what the settings lack.
        _state(current_configuration(), "pg_restore")
    with TemporaryDirectory() as scratch, ExitStack() as opened, ExitStack() as undo:
        placing = host_files.Placing(Path(scratch), undo, overwrite)
        with backups.explained("Cannot restore"):
            source = opened.enter_context(file.open("rb"))
            host_files.extract(source, Path(scratch))
            if wrote_settings := placing.place_settings(place, existing):
                options["path"] = place
            placing.place_files(given_paths(options["path"], options["overrides"]))
            overwritten = {name: old.read_bytes() for name, old in placing.replaced.items()}
        configuration = current_configuration()
        database, folder = _state(configuration, "pg_restore")
        with backups.explained("Cannot restore"):
            chosen = configuration.origins.get(("daemon", "state_dir")) == "--set"
            if wrote_settings and database.exists() and not (overwrite or chosen):
                raise StoreError(
                    f"its settings lead to {database}, which exists; give --overwrite to replace "
                    "it, or --set daemon.state_dir=FOLDER"
                )
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with as_owner_of(folder), locked(folder):
            restored = restoring.restore(source, database, folder, time.time(), overwritten)
        undo.pop_all()
    click.echo(f"Restored {printable(folder)}.")
    click.echo(f"Accounts: {restored.accounts}. Matches: {restored.matches}.")
    _report(placing)
    if wrote_settings and not existing:
        click.echo(f"Start the daemon with --config {printable(place)}")
    if restored.replaced:
        click.echo(f"What was there before is in {printable(restored.replaced)}.")


def _report(placing: host_files.Placing) -> None:
    lines = [f"Wrote {path.resolve()}" for path in placing.written]
    lines += [f"Did not write the backup's {path.resolve()}" for path in placing.kept]
    for line in [*lines, *placing.problems]:
        click.echo(printable(line))
    if placing.kept or placing.problems:
        click.echo("To take the backup's settings and files too, restore again with --overwrite.")


def _warn(problem: str) -> None:
    click.echo(f"Warning: {printable(problem)}", err=True)


def _state(configuration: Configuration, postgresql_tool: str) -> tuple[Path, Path]:
    """The database's file and the state folder."""
    settings = configuration.settings.daemon
    database = sqlite_file(settings.database, settings.state_dir)
    if database is None:
        raise CommandFailed(
            f"This works on SQLite only. For PostgreSQL use {postgresql_tool}, "
            f"and copy {settings.state_dir / backups.IDENTITY[0]} yourself."
        )
    return database, settings.state_dir


def _back_up_to(target: Path, database: Path, folder: Path, extras: backups.Extras) -> Path:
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
        backups.write(database, folder, file, extras)
    return target
