"""Where a database is, as its URL tells, and whether the state folder has had one.

No message quotes the URL, which may hold a password.
"""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from linbound.store import backups
from linbound.store.errors import StoreError

_POSTGRESQL = "postgresql", "postgres", "postgresql+psycopg"
_BAD_URL = (
    "The database URL must look like postgresql://user:password@host/name "
    "or sqlite:////path/to/file."
)

# With this note, losing the database is not taken for a first start.
MARKER_FILE = "had-database"


def locate(url: str | None, state_dir: Path) -> URL:
    """Parse a URL. None stands for the SQLite file in state_dir."""
    if url is None:
        return URL.create("sqlite", database=str(state_dir / backups.DATABASE))
    if re.match(r"[^/]*//[^:/]*:[^@]*@.*@", url):
        raise StoreError("Write an @ in the database URL's password as %40.")
    try:
        location = make_url(url)
    except (ArgumentError, ValueError):
        raise StoreError(_BAD_URL) from None
    named = location.database not in (None, "", ":memory:")
    if location.drivername in _POSTGRESQL and named and "@" not in str(location.database):
        return location.set(drivername="postgresql")
    on_a_server = location.host or location.port or location.username or location.password
    if location.drivername == "sqlite" and named and not on_a_server:
        return location
    raise StoreError(_BAD_URL)


def sqlite_file(url: str | None, state_dir: Path) -> Path | None:
    """The file that holds the database, or None if a server does."""
    location = locate(url, state_dir)
    return Path(str(location.database)) if location.drivername == "sqlite" else None


def expects_database(url: str | None, state_dir: Path) -> bool:
    """Whether the database at url should be there. A first move to PostgreSQL finds none."""
    kind = locate(url, state_dir).drivername
    try:
        return kind in ("sqlite", (state_dir / MARKER_FILE).read_text(encoding="ascii"))
    except FileNotFoundError:
        # Version 0.1.0 left no note.
        return kind == "sqlite" and any((state_dir / backups.FOLDER).glob("*.zip"))


def note_database(url: str | None, state_dir: Path) -> None:
    """Record the kind of database that has been opened."""
    path, kind = state_dir / MARKER_FILE, locate(url, state_dir).drivername.encode()
    if not path.exists() or path.read_bytes() != kind:
        with backups.whole_file(path) as file:
            file.write(kind)
