"""Carries out the host's commands on the database of a daemon that is not running."""

import time
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import ParamSpec, TypeVar

from twisted.internet.defer import Deferred, execute
from twisted.python.failure import Failure

from linbound.ops.admin.commands import Commands
from linbound.ops.admin.control import CommandFailed, Row
from linbound.ops.admin.folder import as_owner_of, locked
from linbound.server.backend import Backend
from linbound.server.moderation.moderation import Moderation
from linbound.server.moderation.registry import Registry
from linbound.store import backups, locations, migrations
from linbound.store.database import Database, require_file, sqlite_file

P = ParamSpec("P")
T = TypeVar("T")


class _AtOnce:
    """A Runner that blocks, so that a command ends without a reactor."""

    def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
        return execute(function, *args, **kwargs)


def perform(
    url: str | None, folder: Path, secure_url: str, command: str, arguments: Mapping[str, object]
) -> list[Row]:
    """Return a command's rows, or raise CommandFailed or StoreError. No database is made."""
    with as_owner_of(folder):
        require_file(sqlite_file(url, folder))
        if not folder.is_dir():
            raise CommandFailed(f"There is no state folder at {folder}.")
        with locked(folder), closing(Database.open_current(url, folder)) as database:
            backend = Backend(database, _AtOnce(), _AtOnce(), time.time)
            commands = Commands(Moderation(backend, None), Registry(backend), lambda: secure_url)
            return _rows_of(commands, command, arguments)


def make_first_database(url: str | None, folder: Path) -> None:
    """Make what a daemon's first start would. Never one in place of a database that was lost."""
    migrations.revisions()  # Loaded now, since the folder's owner may be unable to read them.
    with backups.explained("Cannot make the database"):
        if locations.expects_database(url, folder):
            return
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with as_owner_of(folder), locked(folder):
            Database.open(url, folder).close()
            locations.note_database(url, folder)


def _rows_of(commands: Commands, command: str, arguments: Mapping[str, object]) -> list[Row]:
    rows: list[Row] = []
    failures: list[Failure] = []

    async def gather() -> None:
        rows.extend([row async for row in commands.perform(command, arguments)])

    Deferred.fromCoroutine(gather()).addErrback(failures.append)
    for failure in failures:
        failure.raiseException()
    return rows
