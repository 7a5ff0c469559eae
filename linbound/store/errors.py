"""What the store raises."""

from sqlalchemy.exc import StatementError


class StoreError(Exception):
    """The database failed. The message is one line and holds no secret."""


class Unconfirmed(StoreError):
    """The server went away during a commit, so the work is either all stored or not at all."""


class Missing(StoreError):
    """There should be a database, but it has been deleted or emptied."""


def cause_of(error: Exception) -> str:
    """The driver's first line; later ones may quote stored values."""
    cause = error.orig if isinstance(error, StatementError) else error
    return str(cause).partition("\n")[0]
