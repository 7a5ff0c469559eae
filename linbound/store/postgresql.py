"""Transactions on PostgreSQL. Importing this needs the `cluster` extra."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from time import monotonic, sleep
from typing import Any, NamedTuple, TypeVar, cast

import psycopg
from psycopg.abc import Buffer, PQGen
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Connection, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from linbound.store.errors import StoreError, Unconfirmed, cause_of

CONNECT_SECONDS = 5
STATEMENT_SECONDS = 10
# Longer, so that a server which is merely slow gets to say so itself.
SILENCE_SECONDS: float = STATEMENT_SECONDS + 2
INQUIRY_SECONDS: float = 5  # Into a commit that was not answered: long enough for a restart.

_POLL_SECONDS = 0.05
_CONFLICTS = "40001", "40P01"  # A serialization failure and a deadlock.
_TIMEOUTS = "57014", "55P03"  # Of a statement and of a lock.
_STATUS = text("SELECT pg_xact_status(CAST(:id AS xid8))")
_END_SESSION = text(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
    " WHERE backend_xid = CAST(CAST(:id AS xid8) AS xid)"
)

_T = TypeVar("_T")

# With these the server frees the locks of a daemon that has frozen, or whose machine has gone.
_ABANDONMENT = {
    "idle_in_transaction_session_timeout": "5s",
    "tcp_keepalives_idle": "15s",
    "tcp_keepalives_interval": "5s",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "30s",
}


class _Text(StrDumperUnknown):
    """PostgreSQL's text cannot hold NUL, so the replacement character stands for it."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))


class _Session(psycopg.Connection[Any]):
    """Gives up on a frozen server, which enforces no timeout and still answers keepalives."""

    hurried = True
    epoch: object
    """Changes when the server crashes or is replaced, after which it may reuse transaction ids."""

    def wait(self, gen: PQGen[_T], *args: Any, **kwargs: Any) -> _T:
        deadline = monotonic() + SILENCE_SECONDS if self.hurried else inf
        return super().wait(self._until(deadline, gen), *args, **kwargs)

    def _until(self, deadline: float, exchange: PQGen[_T]) -> PQGen[_T]:
        try:
            wanted = next(exchange)
            # psycopg resumes this several times a second, whether or not the socket is ready.
            while (ready := (yield wanted)) or monotonic() < deadline:
                wanted = exchange.send(ready)
        except StopIteration as end:
            return cast(_T, end.value)
        self.pgconn.finish()
        raise psycopg.OperationalError("the database server does not answer")


class _Commit(NamedTuple):
    transaction_id: str
    epoch: object


class PostgreSQLDriver:
    """Replaces dead connections, waits for nothing for long, and asks after lost commits."""

    def __init__(self, location: URL) -> None:
        self.engine = create_engine(
            location.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            # Each transaction locks the rows that it depends on, and then needs their newest state.
            isolation_level="READ COMMITTED",
        )
        event.listen(self.engine, "do_connect", _connect)
        self._in_doubt: _Commit | None = None
        self._resting_until = 0.0

    @contextmanager
    def transaction(self, may_wait: bool) -> Iterator[Connection]:
        with self._answering():
            if self._in_doubt is not None:
                # Or it could still take effect after we have read what it changes.
                self._was_stored(self._in_doubt)
                self._in_doubt = None
            with self.engine.connect() as connection:
                if not may_wait:
                    connection.exec_driver_sql("SET LOCAL lock_timeout = '10ms'")
                yield connection
                self._commit(connection)

    def is_locked_out(self, error: DBAPIError) -> bool:
        return _sqlstate(error) in _TIMEOUTS

    def recover(self, error: DBAPIError) -> bool:
        """A conflict passes, and a connection that the server has closed is replaced."""
        is_resting = monotonic() < self._resting_until
        return _sqlstate(error) in _CONFLICTS or (error.connection_invalidated and not is_resting)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _answering(self) -> Iterator[None]:
        """After a long silence, fail at once for a while, or the whole queue would wait in turn."""
        if (began := monotonic()) < self._resting_until:
            raise StoreError("the database server does not answer")
        try:
            yield
        except (DBAPIError, Unconfirmed) as error:
            is_silence = isinstance(error, Unconfirmed) or not _sqlstate(error)
            if is_silence and monotonic() - began > 1:
                self._resting_until = monotonic() + 1
            raise

    def _commit(self, connection: Connection) -> None:
        """Return if the work is stored. Of all that this raises, only Unconfirmed leaves doubt."""
        epoch = _session_of(connection).epoch
        assigned = connection.exec_driver_sql("SELECT pg_current_xact_id_if_assigned()").scalar()
        try:
            connection.commit()
        except DBAPIError as error:
            if not connection.invalidated:
                raise
            if assigned is None:  # It changed nothing.
                return
            stored = self._inquire(_Commit(assigned, epoch))
            if stored is None:
                raise Unconfirmed(cause_of(error)) from None
            if not stored:
                raise

    def _inquire(self, commit: _Commit) -> bool | None:
        deadline = monotonic() + INQUIRY_SECONDS
        while True:
            with suppress(DBAPIError, StoreError):
                return self._was_stored(commit)
            if monotonic() >= deadline:
                self._in_doubt = commit
                return None
            sleep(_POLL_SECONDS)

    def _was_stored(self, commit: _Commit) -> bool | None:
        """None means that the server no longer knows. It raises if the server cannot say yet."""
        with self.engine.connect() as connection:
            if _session_of(connection).epoch != commit.epoch:
                return None
            status = connection.scalar(_STATUS, {"id": commit.transaction_id})
            if status == "in progress":  # The server has yet to notice that we have gone.
                connection.execute(_END_SESSION, {"id": commit.transaction_id})
                raise StoreError("an earlier commit is still under way")
        return {"committed": True, "aborted": False}.get(status)


@contextmanager
def unhurried(connection: Connection) -> Iterator[None]:
    """Lift the time limits, for a transaction whose work grows with the database."""
    session = _session_of(connection)
    for limit in "statement_timeout", "idle_in_transaction_session_timeout":
        connection.exec_driver_sql(f"SET LOCAL {limit} = 0")
    session.hurried = False
    try:
        yield
    finally:
        session.hurried = True


def _session_of(connection: Connection) -> _Session:
    return cast(_Session, connection.connection.driver_connection)


def _sqlstate(error: DBAPIError) -> str | None:
    """PostgreSQL's code for a failure, if the server itself reported it."""
    return getattr(error.orig, "sqlstate", None)


def _connect(_dialect: object, _record: object, _args: object, given: dict[str, Any]) -> _Session:
    defaults = {"connect_timeout": CONNECT_SECONDS, "application_name": "linbound"}
    options: dict[str, Any] = {**defaults, **given, "client_encoding": "UTF8"}
    session = _Session.connect(**options)
    try:
        if session.info.parameter_status("server_encoding") != "UTF8":
            raise psycopg.NotSupportedError("its encoding must be UTF8")
        session.adapters.register_dumper(str, _Text)
        settings = {**_ABANDONMENT, "statement_timeout": f"{STATEMENT_SECONDS}s"}
        session.execute("".join(f"SET {name} = '{value}';" for name, value in settings.items()))
        [[session.epoch]] = session.execute("SELECT stats_reset FROM pg_stat_bgwriter")
        session.commit()
    except psycopg.Error:
        session.close()
        raise
    return session
