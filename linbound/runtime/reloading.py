"""Reads the settings again while the daemon runs."""

from collections.abc import Callable, Iterator

from twisted.logger import Logger

from linbound.config import ConfigError, Configuration, LimitsSettings, Settings
from linbound.runtime.certificate_store import CertificateStore
from linbound.runtime.workers import Overloaded, Runner

# Installed services, the bare dialect and the WebSocket carrier derive their own guards from these.
_PARTLY_RELOADED = {"limits.connections_per_address", "limits.messages_per_second"}


class Reloader:
    """Applies the certificate and `[limits]`, and names what only a restart can change."""

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        settings: Settings,
        worker: Runner,
        certificate_store: CertificateStore,
        apply_limits: Callable[[LimitsSettings], None],
    ) -> None:
        self._at_start = self._latest = settings
        self._worker = worker
        self._certificate_store = certificate_store
        self._apply_limits = apply_limits

    async def reload(self, read: Callable[[], Configuration]) -> None:
        """If `read` raises ConfigError, that is logged and no setting changes."""
        await self._certificate_store.reload()
        try:
            settings = (await self._worker.run(read)).settings
        except ConfigError as error:
            self._log.error("Keeping the old settings: {problem}", problem=str(error))
            return
        except Overloaded:  # The daemon is stopping, or many reloads are already waiting.
            return
        applied = [name for name in _changes(self._latest, settings) if name.startswith("limits.")]
        self._latest = settings
        if applied:
            self._apply_limits(settings.limits)
        changed = list(_changes(self._at_start, settings))
        # Names alone, since a value may be a secret.
        if waiting := [name for name in changed if not name.startswith("limits.")]:
            self._log.warn("Restart to apply {settings}", settings=", ".join(waiting))
        if partial := [name for name in applied if name in _PARTLY_RELOADED]:
            self._log.info(
                "The other games and the WebSocket carrier take on {settings} at the next restart",
                settings=", ".join(partial),
            )
        self._log.info("Reloaded; new limits: {settings}", settings=", ".join(applied) or "none")


def _changes(old: Settings, new: Settings) -> Iterator[str]:
    for name, section in old:
        for key, value in section:
            if value != getattr(getattr(new, name), key):
                yield f"{name}.{key}"
