"""Connecting to PostgreSQL. Importing this needs the `cluster` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic
from typing import Any, TypeVar, cast

import psycopg
from psycopg.abc import Buffer, PQGen
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Connection, Engine, create_engine, event

CONNECT_SECONDS = 5
STATEMENT_SECONDS = 10
# Longer, so that a server which is merely slow gets to say so itself.
SILENCE_SECONDS: float = STATEMENT_SECONDS + 2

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


def engine_for(location: URL) -> Engine:
    """An engine that replaces dead connections, and waits for nothing for long."""
    engine = create_engine(
        location.set(drivername="postgresql+psycopg"),
        hide_parameters=True,
        pool_pre_ping=True,
        # Each transaction locks the rows that it depends on, and then needs their newest state.
        isolation_level="READ COMMITTED",
    )
    event.listen(engine, "do_connect", _connect)
    return engine


@contextmanager
def unhurried(connection: Connection) -> Iterator[None]:
    """Lift the time limits, for a transaction whose work grows with the database."""
    session = cast(_Session, connection.connection.driver_connection)
    for limit in "statement_timeout", "idle_in_transaction_session_timeout":
        connection.exec_driver_sql(f"SET LOCAL {limit} = 0")
    session.hurried = False
    try:
        yield
    finally:
        session.hurried = True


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
        session.commit()
    except psycopg.Error:
        session.close()
        raise
    return session
