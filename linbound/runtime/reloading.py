"""Reads the settings again while the daemon runs."""

from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import suppress

from twisted.internet.defer import DeferredLock
from twisted.logger import Logger

from linbound.config import ConfigError, Configuration, LimitsSettings, Settings
from linbound.runtime.certificate_store import CertificateStore
from linbound.runtime.workers import Overloaded, Runner

# Installed services, the bare dialect and the WebSocket carrier derive their own guards from these.
_PARTLY_RELOADED = {"limits.connections_per_address", "limits.messages_per_second"}


class Reloader:
    """Applies what can change, and names what only a restart can.

    `[limits]` can change, and so can the `reloadable` settings. `apply` is given the old settings
    and the new, and returns what it found changed in the files that they name.
    """

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        configuration: Configuration,
        worker: Runner,
        certificate_store: CertificateStore,
        reloadable: Collection[str],
        apply: Callable[[Settings, Settings], Awaitable[list[str]]],
    ) -> None:
        self.latest = configuration
        self._at_start = configuration.settings
        self._worker = worker
        self._certificate_store = certificate_store
        self._reloadable = {*reloadable, *(f"limits.{key}" for key in LimitsSettings.model_fields)}
        self._apply = apply
        self._lock = DeferredLock()

    async def reload(self, read: Callable[[], Configuration]) -> None:
        """If `read` raises ConfigError, that is logged and no setting changes."""
        if self._lock.waiting:  # That one has yet to read anything.
            return
        async with self._lock:
            with suppress(Overloaded):  # The daemon is stopping.
                await self._reload(read)

    async def _reload(self, read: Callable[[], Configuration]) -> None:
        await self._certificate_store.reload()
        old = self.latest.settings
        try:
            self.latest = await self._worker.run(read)
        except ConfigError as error:
            self._log.error("Keeping the old settings: {problem}", problem=str(error))
        new = self.latest.settings
        applied = [name for name in _changes(old, new) if name in self._reloadable]
        applied += await self._apply(old, new)
        # Names alone, since a value may be a secret.
        if waiting := [n for n in _changes(self._at_start, new) if n not in self._reloadable]:
            self._log.warn("Restart to apply {settings}", settings=", ".join(waiting))
        if partial := [name for name in applied if name in _PARTLY_RELOADED]:
            self._log.info(
                "The other games and the WebSocket carrier take on {settings} at the next restart",
                settings=", ".join(partial),
            )
        self._log.info("Reloaded; changed: {changes}", changes=", ".join(applied) or "nothing")


def _changes(old: Settings, new: Settings) -> Iterator[str]:
    for name, section in old:
        for key, value in section:
            if value != getattr(getattr(new, name), key):
                yield f"{name}.{key}"
