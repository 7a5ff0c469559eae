"""Starts and stops the netgame service."""

from contextlib import ExitStack
from functools import partial
from random import Random
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred

from linbound.config import Configuration
from linbound.netgame.game import SILENCE_SECONDS, Game
from linbound.netgame.rules import new_board
from linbound.netgame.settings import read_map
from linbound.netgame.sync import MODES
from linbound.runtime.listeners import Carriers, Listeners


def configured_board(configuration: Configuration) -> bytes:
    """The empty board that the settings ask for, or raise ConfigError."""
    path = configuration.settings.netgame.map
    try:
        return new_board() if path is None else new_board(read_map(path))
    except ValueError as error:
        raise configuration.error("netgame", "map", str(error)) from None


class NetgameService(Service):
    """The game and its ports."""

    def __init__(self, carriers: Carriers, on_failure: ExitStack) -> None:
        settings = carriers.configuration.settings
        new_sync = partial(MODES[settings.netgame.sync], configured_board(carriers.configuration))
        self.game = Game(
            carriers.reactor, settings.netgame, settings.limits, new_sync, carriers.drops, Random()
        )
        self.listeners = Listeners(carriers, "netgame")
        on_failure.callback(self.listeners.stop)

    def startService(self) -> None:
        super().startService()
        # A silent client's END must go out before its carrier gives up.
        carrier_timeout = SILENCE_SECONDS + 2
        plaintext_from = self.listeners.plaintext_from.without_anywhere()
        self.listeners.start(self.game, plaintext_from, carrier_timeout)

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self.game.stop()
        return self.listeners.stop()
