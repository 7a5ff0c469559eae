"""Deletes what has expired, one short transaction at a time."""

from collections.abc import Awaitable, Callable

from twisted.logger import Logger

from linbound.runtime.workers import Overloaded
from linbound.server.backend import Backend
from linbound.server.moderation.administration import Administration
from linbound.store import replays, tickets, tidying
from linbound.store.errors import StoreError

_log = Logger(namespace="linbound")


async def purge(backend: Backend, administration: Administration, replay_days: int) -> None:
    """Players' transactions get their turns between the batches."""
    transact, now = backend.transact, backend.wall_time()
    steps: list[Callable[[], Awaitable[bool]]] = [
        lambda: transact(tickets.purge_expired, now),
        lambda: transact(replays.purge_expired, now, replay_days),
        lambda: transact(tidying.purge, now),
        administration.delete_abandoned_guests,
    ]
    try:
        for step in steps:
            while not backend.stopping and await step():
                pass
    except (StoreError, Overloaded) as error:
        cause = str(error) or "the database is too busy"
        _log.error("Could not delete what has expired: {cause}", cause=cause)
