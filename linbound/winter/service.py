"""winter as a service of the daemon."""

from contextlib import ExitStack
from random import Random
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall
from twisted.logger import Logger

from linbound.net.broadcast import Broadcast
from linbound.runtime.listeners import Carriers, Listeners
from linbound.winter.audience import SUBSCRIPTION_SECONDS, Audience
from linbound.winter.server import WinterServer


class WinterService(Service):
    """Making one binds its ports, or raises ConfigError."""

    _log = Logger(namespace="linbound")

    def __init__(self, carriers: Carriers, on_failure: ExitStack) -> None:
        settings, drops = carriers.configuration.settings, carriers.drops
        self._settings = own = settings.winter
        self.listeners = Listeners(carriers, "winter")
        on_failure.callback(self.listeners.stop)
        self.broadcast = None
        if own.broadcast is not None:
            self.broadcast = Broadcast(own.broadcast, own.broadcast_port, drops)
            on_failure.callback(self.broadcast.close)
        self.audience = Audience(carriers.reactor, settings.limits, drops, self.broadcast)
        self.server = WinterServer(map(str.encode, own.games), Random(), self.audience, drops)
        self._steps = LoopingCall(self.server.step)
        self._steps.clock = carriers.reactor

    def startService(self) -> None:
        super().startService()
        plaintext_from = self.listeners.plaintext_from.without_anywhere()
        self.listeners.start(self.server, plaintext_from, 2 * SUBSCRIPTION_SECONDS)
        self._steps.start(self._settings.step_ms / 1000, now=False)
        if self.broadcast is not None:
            self._log.info("winter sends its news by {to}", to=str(self.broadcast))

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self._steps.stop()
        self.audience.dismiss()
        if self.broadcast is not None:
            self.broadcast.close()
        return self.listeners.stop()
