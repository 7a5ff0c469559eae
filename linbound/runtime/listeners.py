"""One service's ports, on every carrier."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any

from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.logger import Logger

from linbound.config import Configuration
from linbound.net.addresses import AddressSet
from linbound.net.drops import Drops
from linbound.net.dtls.server import DTLSServer
from linbound.net.gateways import Gateways, PlaintextPeers
from linbound.net.limiter import ConnectionLimiter
from linbound.net.peer import Receiver
from linbound.net.sockets import (
    KNOWS_DESTINATION,
    BindAll,
    MakeSocket,
    tcp_socket,
    udp_server_socket,
    udp_socket,
)
from linbound.net.tls.server import TLSServer
from linbound.net.udp import SplitPorts, UDPPort
from linbound.runtime.binding import Binding
from linbound.runtime.certificate_store import CertificateStore

_PORT_SETTINGS = {"port": udp_server_socket, "send_port": udp_socket, "tls_port": tcp_socket}


@dataclass(frozen=True)
class Carriers:
    """What the ports of every service share."""

    reactor: Any
    configuration: Configuration
    drops: Drops
    limiter: ConnectionLimiter
    certificate_store: CertificateStore
    bind_all: BindAll
    services: dict[str, "Served"] = field(default_factory=dict)

    @cached_property
    def gateways(self) -> Gateways:
        return Gateways(self.reactor)

    def bind(self, section: str, key: str, make_socket: MakeSocket) -> Binding:
        return Binding(self.reactor, self.configuration, section, key, make_socket, self.bind_all)


@dataclass(frozen=True)
class Served:
    """A running service, as carriers see it. Peers are closed after `idle_timeout` of silence."""

    receiver: Receiver
    plaintext_from: PlaintextPeers
    idle_timeout: float


class Listeners:
    """Making one binds the ports that a section names, or raises ConfigError."""

    _log = Logger(namespace="linbound")

    def __init__(self, carriers: Carriers, section: str) -> None:
        self._carriers = carriers
        self._section = section
        self._settings = getattr(carriers.configuration.settings, section)
        self._stops: list[Callable[[], Any]] = []
        with ExitStack() as bound:
            self._udp, self._senders, self._tcp = (
                bound.enter_context(closing(carriers.bind(section, key, make_socket)))
                for key, make_socket in _PORT_SETTINGS.items()
            )
            self._bindings = bound.pop_all()

    @property
    def port(self) -> int | None:
        return self._udp.port

    @property
    def tls_port(self) -> int | None:
        return self._tcp.port

    @property
    def plaintext_from(self) -> AddressSet:
        """Who may use the service unencrypted."""
        own: AddressSet | None = self._settings.plaintext_from
        return self._carriers.configuration.settings.daemon.plaintext_from if own is None else own

    def start(self, service: Receiver, plaintext_from: AddressSet, idle_timeout: float) -> None:
        """Begin delivering. Encrypted peers are closed after `idle_timeout` seconds of silence."""
        admitted = PlaintextPeers(plaintext_from, self._carriers.gateways)
        served = Served(service, admitted, idle_timeout)
        self._carriers.services[self._section] = served
        # First, because a host's script that waits for the UDP line may then use either.
        self._tcp.when_bound(lambda: self._serve_tcp(served))
        self._udp.when_bound(lambda: self._serve_udp(served))

    def start_plain_udp(self, service: Receiver) -> None:
        """Begin delivering plain UDP from anywhere, and nothing else."""
        self._udp.when_bound(lambda: self._serve_plain_udp(service))

    def stop(self) -> Deferred[Any]:
        """Say goodbye to encrypted peers, and close every port."""
        self._carriers.services.pop(self._section, None)
        stops, self._stops = self._stops, []
        stopped = gatherResults([maybeDeferred(stop) for stop in stops])
        self._bindings.close()
        return stopped

    def _serve_tcp(self, served: Served) -> None:
        shared = self._carriers
        tls = TLSServer(
            shared.reactor,
            shared.certificate_store.tls_context,
            served.receiver,
            shared.limiter,
            shared.drops,
            served.idle_timeout,
        )
        for tcp in self._tcp.sockets:
            port = shared.reactor.adoptStreamPort(tcp.fileno(), tcp.family, tls)
            self._stops.append(port.stopListening)
        self._stops.append(tls.stop)
        self._log.info("{service} listens on TLS {at}", service=self._section, at=str(self._tcp))

    def _serve_plain_udp(self, service: Receiver) -> None:
        shared = self._carriers
        for udp in self._udp.sockets:
            port = UDPPort(shared.reactor, udp, service, AddressSet.parse("anywhere"), shared.drops)
            port.start()
            self._stops.append(port.stop)
        self._log.info("{service} listens on UDP {at}", service=self._section, at=str(self._udp))

    def _serve_udp(self, served: Served) -> None:
        shared = self._carriers
        reactor, drops, service = shared.reactor, shared.drops, served.receiver
        dtls = DTLSServer(
            reactor,
            shared.certificate_store.dtls_context,
            service,
            shared.limiter,
            drops,
            served.idle_timeout,
        )
        self._stops.append(dtls.stop)
        for udp, sender in zip_longest(self._udp.sockets, self._senders.sockets):
            split = SplitPorts(sender, getattr(self._settings, "client_port", None))
            port = UDPPort(reactor, udp, service, served.plaintext_from, drops, dtls, split)
            port.start()
            self._stops.append(port.stop)
        self._log.info(
            "{service} listens on UDP {at}; DTLS from anywhere, plaintext from {plaintext}",
            service=self._section,
            at=str(self._udp),
            plaintext=str(served.plaintext_from),
        )
        if not KNOWS_DESTINATION:
            self._log.info("On this system, set `interface` if the host has several addresses")
