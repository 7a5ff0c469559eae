"""A state folder's note that it has had a database, so that losing it is no first start."""

from pathlib import Path

from linbound.store import backups
from linbound.store.locations import locate

FILE_NAME = "had-database"


def expects_database(url: str | None, state_dir: Path) -> bool:
    """Whether the database at url should be there. A first move to PostgreSQL finds none."""
    kind = locate(url, state_dir).drivername
    try:
        return kind in ("sqlite", (state_dir / FILE_NAME).read_text(encoding="ascii"))
    except FileNotFoundError:
        # Version 0.1.0 left no note.
        return kind == "sqlite" and any((state_dir / backups.FOLDER).glob("*.zip"))


def note_database(url: str | None, state_dir: Path) -> None:
    """Record the kind of database that has been opened."""
    path, kind = state_dir / FILE_NAME, locate(url, state_dir).drivername.encode()
    if not path.exists() or path.read_bytes() != kind:
        with backups.whole_file(path) as file:
            file.write(kind)
