"""Keeping daemons apart where there is no row to lock. SQLite has one writer, and needs none."""

from contextlib import suppress
from hashlib import sha256

from sqlalchemy import BigInteger, ColumnElement, Connection, Engine, func, literal, select
from sqlalchemy.exc import SQLAlchemyError


def take(connection: Connection, name: str) -> None:
    """Wait for a named lock, and keep it until the transaction ends."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_key(name))))


def one_snapshot(connection: Connection) -> None:
    """Let all reads of a transaction see the same moment. This must be its first statement."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


class HeldLock:
    """A lock that lasts as long as its own connection. Every call blocks; make one at a time."""

    def __init__(self, session: Connection | None) -> None:
        self._session = session
        self._held = True

    def is_held(self) -> bool:
        """Ask the server. A lock that was lost stays lost."""
        if self._held and self._session is not None:
            try:
                self._session.execute(select(1))
            except SQLAlchemyError:
                self._end()
        return self._held

    def release(self) -> None:
        """Let another daemon have the lock, if it is still held."""
        if self._held and self._session is not None:
            # Closing frees it too, but only some time after this returns.
            with suppress(SQLAlchemyError):
                self._session.execute(select(func.pg_advisory_unlock_all()))
        self._end()

    def _end(self) -> None:
        if self._held and self._session is not None:
            self._session.invalidate()
            self._session.close()
        self._held = False


def try_to_hold(engine: Engine, name: str) -> HeldLock | None:
    """Take a named lock, or return None if it is taken."""
    if engine.name != "postgresql":
        return HeldLock(None)
    session = engine.connect().execution_options(isolation_level="AUTOCOMMIT")
    try:
        if session.scalar(select(func.pg_try_advisory_lock(_key(name)))):
            return HeldLock(session)
    except SQLAlchemyError:
        HeldLock(session).release()
        raise
    session.close()
    return None


def _key(name: str) -> ColumnElement[int]:
    digest = sha256(f"linbound {name}".encode()).digest()
    return literal(int.from_bytes(digest[:8], signed=True), BigInteger)
