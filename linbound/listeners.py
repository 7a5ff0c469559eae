"""One service's ports, on every carrier."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from socket import AddressFamily, socket
from typing import Any

from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.logger import Logger

from linbound.config import Configuration
from linbound.keyring import Keyring
from linbound.net.addresses import AddressSet, format_endpoint
from linbound.net.census import Census
from linbound.net.drops import Drops
from linbound.net.dtls.server import DTLSServer
from linbound.net.peer import Receiver
from linbound.net.sockets import KNOWS_DESTINATION, CannotListen, bind_all, tcp_socket, udp_socket
from linbound.net.tls.server import TLSServer
from linbound.net.udp import SplitPorts, UDPPort


@dataclass(frozen=True)
class Carriers:
    """What the ports of every service share."""

    reactor: Any
    configuration: Configuration
    drops: Drops
    census: Census
    keyring: Keyring


class Listeners:
    """Making one binds the ports that a section names, or raises ConfigError."""

    _log = Logger(namespace="linbound")

    def __init__(self, carriers: Carriers, section: str) -> None:
        self._carriers = carriers
        self._section = section
        self._settings = getattr(carriers.configuration.settings, section)
        self._stops: list[Callable[[], Any]] = []
        with ExitStack() as self._sockets:
            self._udp = self._bind("port", udp_socket)
            self._senders = self._bind("send_port", udp_socket) if self._udp else []
            self._tcp = self._bind("tls_port", tcp_socket)
            self._sockets = self._sockets.pop_all()
        self.port: int | None = self._udp[0].getsockname()[1] if self._udp else None
        self.tls_port: int | None = self._tcp[0].getsockname()[1] if self._tcp else None

    @property
    def plaintext_from(self) -> AddressSet:
        """Who may use the service unencrypted."""
        own: AddressSet | None = self._settings.plaintext_from
        return self._carriers.configuration.settings.daemon.plaintext_from if own is None else own

    def start(self, service: Receiver, plaintext_from: AddressSet, idle_timeout: float) -> None:
        """Begin delivering. Encrypted peers are closed after `idle_timeout` seconds of silence."""
        shared = self._carriers
        reactor, census, drops = shared.reactor, shared.census, shared.drops
        # First, because a host's script that waits for the UDP line may then use either.
        if self._tcp:
            tls = TLSServer(
                reactor, shared.keyring.tls_context, service, census, drops, idle_timeout
            )
            for tcp in self._tcp:
                port = reactor.adoptStreamPort(tcp.fileno(), tcp.family, tls)
                self._stops.append(port.stopListening)
            self._stops.append(tls.stop)
            self._log.info(
                "{service} listens on TLS {at}", service=self._section, at=_endpoints(self._tcp)
            )
        if self._udp:
            dtls = DTLSServer(
                reactor, shared.keyring.dtls_context, service, census, drops, idle_timeout
            )
            self._stops.append(dtls.stop)
            for index, udp in enumerate(self._udp):
                sender = self._senders[index] if self._senders else None
                split = SplitPorts(sender, getattr(self._settings, "client_port", None))
                port = UDPPort(reactor, udp, service, plaintext_from, drops, dtls, split)
                port.start()
                self._stops.append(port.stop)
            self._log.info(
                "{service} listens on UDP {at}; DTLS from anywhere, plaintext from {plaintext}",
                service=self._section,
                at=_endpoints(self._udp),
                plaintext=str(plaintext_from),
            )
            if not KNOWS_DESTINATION:
                self._log.info("On this system, set `interface` if the host has several addresses")

    def stop(self) -> Deferred[Any]:
        """Say goodbye to encrypted peers, and close every port."""
        stops, self._stops = self._stops, []
        stopped = gatherResults([maybeDeferred(stop) for stop in stops])
        self._sockets.close()
        return stopped

    def _bind(self, key: str, make_socket: Callable[[AddressFamily], socket]) -> list[socket]:
        configuration, port = self._carriers.configuration, getattr(self._settings, key, None)
        if port is None:
            return []
        try:
            bound = bind_all(make_socket, configuration.settings.daemon.interface, port)
        except CannotListen as error:
            culprit = ("daemon", "interface") if error.bad_address else (self._section, key)
            raise configuration.error(*culprit, str(error)) from None
        return [self._sockets.enter_context(each) for each in bound]


def _endpoints(sockets: list[socket]) -> str:
    return ", ".join(format_endpoint(*each.getsockname()[:2]) for each in sockets)
