"""Deletes what has expired, one short transaction at a time."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from twisted.logger import Logger

from linbound.runtime.workers import Overloaded
from linbound.store import replays, tickets, tidying
from linbound.store.errors import StoreError

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_log = Logger(namespace="linbound")


async def purge(lobby: "Lobby") -> None:
    """Players' transactions get their turns between the batches."""
    transact, now = lobby.backend.transact, lobby.backend.wall_time()
    steps: list[Callable[[], Awaitable[bool]]] = [
        lambda: transact(tickets.purge_expired, now),
        lambda: transact(replays.purge_expired, now, lobby.settings.battle.replay_days),
        lambda: transact(tidying.purge, now),
        lobby.administration.delete_abandoned_guests,
    ]
    try:
        for step in steps:
            while not lobby.stopping and await step():
                pass
    except (StoreError, Overloaded) as error:
        cause = str(error) or "the database is too busy"
        _log.error("Could not delete what has expired: {cause}", cause=cause)
