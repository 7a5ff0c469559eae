"""The bot as a service of the daemon."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import CancelledError, Deferred, succeed
from twisted.internet.task import deferLater
from twisted.logger import Logger

from linbound.config import ConfigError, Configuration
from linbound.game.installed import installed_games
from linbound.matrix.bot import Bot
from linbound.matrix.command_handler import turn_based
from linbound.matrix.credentials import homeserver_of, read_token
from linbound.matrix.homeserver import (
    Homeserver,
    MatrixError,
    RateLimited,
    Unauthorized,
    retry_delays,
)
from linbound.runtime.state import StateFolder
from linbound.runtime.workers import Overloaded
from linbound.store import matrix as store
from linbound.store.errors import StoreError


class MatrixService(Service):
    """Making one raises ConfigError if it has no homeserver or token.

    After any failure, as after a stop, it starts over from the token file and the database.
    """

    _log = Logger(namespace="linbound")

    def __init__(self, reactor: Any, configuration: Configuration, state: StateFolder) -> None:
        self._reactor = reactor
        self._configuration = configuration
        self._state = state
        self._url = homeserver_of(configuration)
        self._token = read_token(configuration)
        self._games = installed_games()
        self._task: Deferred[None] = succeed(None)
        self._delays = retry_delays()

    def startService(self) -> None:
        super().startService()
        self._delays = retry_delays()
        self._task = Deferred.fromCoroutine(self._run())

    def stopService(self) -> Deferred[None]:
        super().stopService()
        task, self._task = self._task, succeed(None)
        task.cancel()
        return task

    async def _run(self) -> None:
        with suppress(CancelledError):
            while self.running:
                try:
                    await self._connect()
                except CancelledError:
                    raise
                except Exception as error:
                    if self.running:
                        await deferLater(self._reactor, self._complain(error))

    def _complain(self, error: Exception) -> float:
        """Log what went wrong, and return how long to wait."""
        delay = max(next(self._delays), error.seconds if isinstance(error, RateLimited) else 0)
        if isinstance(error, Unauthorized):
            cause = f"the access token was refused, so run `linbound matrix login`. {error}"
        elif isinstance(error, MatrixError):
            cause = f"the homeserver {error}"
        elif isinstance(error, StoreError | Overloaded):
            cause = f"the database failed: {str(error) or 'it is overloaded'}"
        else:
            self._log.failure("matrix failed, and starts over in {delay:g} s", delay=delay)
            return delay
        self._log.warn("matrix tries again in {delay:g} s: {cause}", delay=delay, cause=cause)
        return delay

    async def _connect(self) -> None:
        # A daemon that has shed its privileges may no longer be able to read the file.
        with suppress(ConfigError):
            self._token = await self._state.worker.run(read_token, self._configuration)
        homeserver = Homeserver(self._reactor, self._url, self._token)
        try:
            await self._play(homeserver, await homeserver.whoami())
        finally:
            await homeserver.close()

    async def _play(self, homeserver: Homeserver, user: str) -> None:
        settings = self._configuration.settings.matrix
        saved = await self._transact(store.load, user)
        forgotten_until = await self._transact(store.forgotten_until, self._state.folder)
        bot = Bot(
            self._reactor,
            homeserver,
            self._transact,
            settings,
            self._games,
            user,
            saved,
            self._write_mark,
            forgotten_until,
        )
        try:
            await bot.step()
            games = ", ".join(sorted(turn_based(self._games)))
            self._log.info("matrix plays as {user}; games: {games}", user=user, games=games)
            self._delays = retry_delays()
            while True:
                await bot.step()
        finally:
            with suppress(StoreError, Overloaded):  # At worst, some boards are sent again.
                await bot.stop()

    async def _write_mark(self, handled_at: float) -> None:
        try:
            await self._state.worker.run(store.write_mark, self._state.folder, handled_at)
        except OSError as error:  # Starting over would abandon the replies that are unsent.
            self._log.warn("matrix cannot note how far it has read: {why}", why=error.strerror)

    def _transact(self, function: Callable[..., Any], *arguments: object) -> Deferred[Any]:
        return self._state.worker.run(self._state.database.transact, function, *arguments)
