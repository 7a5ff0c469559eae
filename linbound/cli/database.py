"""`linbound database`."""

from contextlib import ExitStack, closing
from pathlib import Path

import click
from sqlalchemy import URL

from linbound.cli.config import current_configuration
from linbound.config.errors import printable
from linbound.ops.admin import daily
from linbound.ops.admin.control import CommandFailed
from linbound.ops.admin.folder import as_owner_of, locked
from linbound.store import backups, migrations
from linbound.store.database import FILE_NAME, Database, StoreError, sqlite_file
from linbound.store.errors import Missing
from linbound.store.journal import Journal


@click.group()
def database() -> None:
    """Work on the whole database."""


@database.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
def copy(file: Path | None) -> None:
    """Copy an SQLite database into PostgreSQL. Stop the daemon first.

    The target is the postgresql:// URL in `[daemon] database`, and must be empty.
    FILE is the SQLite database, which is kept. Default: the one in the state folder.
    """
    settings = current_configuration().settings.daemon
    folder = settings.state_dir
    try:
        if settings.database is None or sqlite_file(settings.database, folder):
            raise CommandFailed("First set `[daemon] database` to the postgresql:// URL to fill.")
        rows = _copy(file or folder / FILE_NAME, settings.database, folder)
    except (StoreError, CommandFailed) as error:
        raise click.ClickException(f"Cannot copy: {printable(error)}") from None
    click.echo(f"Copied {sum(rows.values()):,} rows in {len(rows)} tables.")
    click.echo(f"Accounts: {rows['accounts']}. Matches: {rows['matches']}.")


@database.command()
def new() -> None:
    """Start afresh, with an empty database in place of one that has been lost.

    A database that is still there is never replaced.
    """
    settings = current_configuration().settings.daemon
    url, folder = settings.database, settings.state_dir
    migrations.revisions()  # Loaded now, since the folder's owner may be unable to read them.
    with backups.explained("Cannot start afresh"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with as_owner_of(folder), locked(folder):
            kept = _start_afresh(url, folder)
    click.echo("Made an empty database.")
    if kept:
        click.echo(f"The last daily backup of the old one is kept as {printable(kept)}.")


def _start_afresh(url: str | None, folder: Path) -> Path | None:
    try:
        Database.open(url, folder, create=False).close()
    except Missing:
        Journal(folder).forget_rooms()
        Database.open(url, folder).close()
    else:
        raise StoreError("there is a database already")
    for last in backups.of_kind(folder, daily.KIND)[-1:]:  # Or new ones would push it out.
        return last.rename(last.with_name(last.name.replace(daily.KIND, "replaced")))
    return None


def _copy(file: Path, url: str, folder: Path) -> dict[str, int]:
    with ExitStack() as opened:
        target = opened.enter_context(closing(Database.open_as_it_is(url, folder)))
        from linbound.store import copying  # It needs the driver, which has now been found.

        migrations.revisions()  # Loaded now, since the folder's owner may be unable to read them.
        with as_owner_of(folder):
            _require_sqlite(file)
            opened.enter_context(locked(folder))
            source = Database.open(
                URL.create("sqlite", database=str(file)).render_as_string(), folder
            )
            opened.callback(source.close)
        return copying.copy(source, target)


def _require_sqlite(file: Path) -> None:
    # The name is left out, in case it is a URL with a password.
    try:
        if file.stat().st_size == 0:
            raise CommandFailed("The SQLite file is empty.")
    except OSError as error:
        raise CommandFailed(
            f"Cannot find the SQLite file ({error.strerror}). Give its path as FILE."
        ) from None
