"""One service's ports, on every carrier."""

from contextlib import ExitStack
from socket import socket
from typing import Any

from twisted.logger import Logger

from linbound.config import Configuration
from linbound.net.addresses import AddressSet, format_endpoint
from linbound.net.drops import Drops
from linbound.net.peer import Receiver
from linbound.net.sockets import KNOWS_DESTINATION, CannotListen, bind_all, udp_socket
from linbound.net.udp import SplitPorts, UDPPort


class Listeners:
    """Making one binds the ports that a section names, or raises ConfigError."""

    _log = Logger(namespace="linbound")

    def __init__(
        self, reactor: Any, configuration: Configuration, section: str, drops: Drops
    ) -> None:
        self._reactor = reactor
        self._configuration = configuration
        self._section = section
        self._settings = getattr(configuration.settings, section)
        self._drops = drops
        with ExitStack() as self._cleanup:
            self._udp = self._bind("port")
            self._senders = self._bind("send_port") if self._udp else []
            self._cleanup = self._cleanup.pop_all()
        self.port: int | None = self._udp[0].getsockname()[1] if self._udp else None

    @property
    def plaintext_from(self) -> AddressSet:
        """Who may use the service unencrypted."""
        own: AddressSet | None = self._settings.plaintext_from
        return self._configuration.settings.daemon.plaintext_from if own is None else own

    def start(self, receiver: Receiver, plaintext_from: AddressSet) -> None:
        """Begin delivering to a receiver."""
        for index, udp in enumerate(self._udp):
            sender = self._senders[index] if self._senders else None
            split = SplitPorts(sender, self._settings.client_port)
            port = UDPPort(self._reactor, udp, receiver, plaintext_from, self._drops, split)
            port.start()
            self._cleanup.callback(port.stop)
        if self._udp:
            self._log.info(
                "{service} listens on UDP {endpoints}; plaintext from {plaintext}",
                service=self._section,
                endpoints=", ".join(format_endpoint(*udp.getsockname()[:2]) for udp in self._udp),
                plaintext=str(plaintext_from),
            )
            if not KNOWS_DESTINATION:
                self._log.info("On this system, set `interface` if the host has several addresses")

    def stop(self) -> None:
        """Close every port."""
        self._cleanup.close()

    def _bind(self, key: str) -> list[socket]:
        port = getattr(self._settings, key)
        if port is None:
            return []
        try:
            bound = bind_all(udp_socket, self._configuration.settings.daemon.interface, port)
        except CannotListen as error:
            culprit = ("daemon", "interface") if error.bad_address else (self._section, key)
            raise self._configuration.error(*culprit, str(error)) from None
        return [self._cleanup.enter_context(each) for each in bound]
