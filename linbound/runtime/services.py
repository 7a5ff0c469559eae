"""Runs the services of installed packages."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from twisted.application import service
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from linbound.config.settings import sections
from linbound.net.drops import DropReason
from linbound.net.limits import TokenBuckets
from linbound.net.peer import Peer, Receiver
from linbound.plugins import SERVICES, load_plugins
from linbound.runtime.listeners import Carriers, Listeners
from linbound.service import Service, ServiceContext, ServiceSettings

_BURST_SECONDS = 5

_log = Logger(namespace="linbound")


def installed_services() -> dict[str, type[Service]]:
    """Return the classes by name. One that does not load is named in the log and left out."""
    return load_plugins(SERVICES, _checked)


def _checked(name: str, loaded: Any) -> type[Service]:
    if not (isinstance(loaded, type) and issubclass(loaded, Service)):
        raise TypeError("a service is a subclass of linbound.service.Service")
    if not (loaded.udp_only or issubclass(loaded.settings_model, ServiceSettings)):
        raise TypeError("settings_model is a subclass of linbound.service.ServiceSettings")
    if sections().get(name) is not loaded.settings_model:
        raise ValueError(f"the section [{name}] is taken; give the entry point another name")
    return loaded


def host_enabled(
    services: Mapping[str, type[Service]], carriers: Carriers, on_failure: ExitStack
) -> list["HostedService"]:
    """Make the services that are on and bind their ports, or raise ConfigError."""
    settings, hosted = carriers.configuration.settings, []
    context = ServiceContext(carriers.reactor, carriers.drops, settings.limits)
    for name, kind in services.items():
        section = getattr(settings, name)
        if not section.enabled:
            continue
        with _log.failuresHandled("The service {name} cannot be loaded", name=name) as making:
            server = kind(section, context)
        if making.succeeded:
            listeners = Listeners(carriers, name)
            on_failure.callback(listeners.stop)
            hosted.append(HostedService(name, server, listeners, context))
    return hosted


class HostedService(service.Service):
    """One installed service on its ports."""

    name: str

    def __init__(
        self, name: str, server: Service, listeners: Listeners, context: ServiceContext
    ) -> None:
        self.name = name
        self.server = server
        self.listeners = listeners
        self._context = context

    def startService(self) -> None:
        super().startService()
        server, listeners = self.server, self.listeners
        receiver = server if server.limits_own_rate else _RateLimited(server, self._context)
        with _log.failuresHandled("The service {name} cannot start", name=self.name) as starting:
            server.start()
        if starting.failed:
            self.stopService()
        elif server.udp_only:
            listeners.start_plain_udp(receiver)
        else:
            plaintext_from = listeners.plaintext_from.without_anywhere()
            listeners.start(receiver, plaintext_from, server.idle_timeout)

    def stopService(self) -> Deferred[Any]:
        if self.running:
            with _log.failuresHandled("The service {name} failed to stop", name=self.name):
                self.server.stop()
        super().stopService()
        return self.listeners.stop()


class _RateLimited(Receiver):
    """Drops what a peer sends beyond `[limits] messages_per_second`."""

    def __init__(self, receiver: Receiver, context: ServiceContext) -> None:
        rate = context.limits.messages_per_second
        self._receiver = receiver
        self._drops = context.drops
        self._buckets = TokenBuckets(rate, rate * _BURST_SECONDS)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        if self._buckets[peer.address, peer.port].take(now):
            self._receiver.datagram_received(peer, datagram, now)
        else:
            self._drops.count(DropReason.TOO_FAST, peer)

    def plaintext_refused(self, peer: Peer, datagram: bytes) -> None:
        self._receiver.plaintext_refused(peer, datagram)

    def peer_closed(self, peer: Peer) -> None:
        self._receiver.peer_closed(peer)

    def flush(self) -> None:
        self._receiver.flush()
