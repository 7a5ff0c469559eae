"""The rendezvous as a service of the daemon."""

from contextlib import ExitStack

from twisted.application.service import Service
from twisted.logger import Logger

from linbound.net.addresses import AddressSet
from linbound.net.sockets import udp_socket
from linbound.net.udp import UDPPort
from linbound.runtime.listeners import Carriers
from linbound.winter.bridge.rendezvous import Rendezvous


class RendezvousService(Service):
    """Making one binds its port, or raises ConfigError."""

    _log = Logger(namespace="linbound")

    def __init__(self, carriers: Carriers, on_failure: ExitStack) -> None:
        self._carriers = carriers
        self._ports: list[UDPPort] = []
        self.binding = carriers.bind("rendezvous", "port", udp_socket)
        on_failure.callback(self.binding.close)
        settings = carriers.configuration.settings.rendezvous
        self.rendezvous = Rendezvous(carriers.reactor, settings, carriers.drops)

    def startService(self) -> None:
        super().startService()
        self.binding.when_bound(self._serve)

    def stopService(self) -> None:
        super().stopService()
        while self._ports:
            self._ports.pop().stop()
        self.binding.close()
        self.rendezvous.stop()

    def _serve(self) -> None:
        reactor, drops = self._carriers.reactor, self._carriers.drops
        everyone = AddressSet.parse("anywhere")  # Safe, because the protocol proves addresses.
        for udp in self.binding.sockets:
            self._ports.append(UDPPort(reactor, udp, self.rendezvous, everyone, drops))
            self._ports[-1].start()
        self._log.info("rendezvous listens on UDP {at}", at=str(self.binding))
