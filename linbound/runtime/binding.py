"""The sockets that one port setting asks for."""

from collections.abc import Callable
from socket import socket
from typing import Any

from twisted.internet.task import LoopingCall
from twisted.logger import Logger

from linbound.config import ConfigError, Configuration
from linbound.net.addresses import format_endpoint
from linbound.net.sockets import BindAll, CannotListen, MakeSocket, bind_all

RETRY_SECONDS = 5
_ESSENTIAL_SECTION = "linbound"


class Binding:
    """Making one binds the port on every interface, or raises ConfigError.

    An extra service's port that is busy, and that the host never chose, is waited for instead.
    """

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        reactor: Any,
        configuration: Configuration,
        section: str,
        key: str,
        make_socket: MakeSocket,
        bind_all: BindAll = bind_all,
    ) -> None:
        self.sockets: list[socket] = []
        self._configuration = configuration
        self._setting = section, key
        self._make_socket = make_socket
        self._bind_all = bind_all
        own = getattr(configuration.settings, section)
        self._wanted: int | None = getattr(own, key, None)
        self._interface_section = section if hasattr(own, "interface") else "daemon"
        self._interfaces = getattr(configuration.settings, self._interface_section).interface
        self._obstacle: CannotListen | None = None
        self._retries = LoopingCall(self._try_again)
        self._retries.clock = reactor
        try:
            self._bind()
        except CannotListen as error:
            chosen = section == _ESSENTIAL_SECTION or not configuration.is_default(section, key)
            if chosen or not error.busy:
                raise self._explain(error) from None
            self._obstacle = error

    @property
    def port(self) -> int | None:
        """The port that is bound, if any."""
        return self.sockets[0].getsockname()[1] if self.sockets else None

    def __str__(self) -> str:
        if self.sockets and not self._interfaces:
            return f"*:{self.port}"
        return ", ".join(format_endpoint(*each.getsockname()[:2]) for each in self.sockets)

    def when_bound(self, serve: Callable[[], None]) -> None:
        """Call back now, or when the port comes free, or never if it is `off`."""
        if self.sockets:
            serve()
        elif self._obstacle is not None:
            self._log.warn(
                "{problem}; trying again every {seconds} s",
                problem=str(self._explain(self._obstacle)),
                seconds=RETRY_SECONDS,
            )
            self._retries.start(RETRY_SECONDS, now=False).addCallback(
                lambda _: self.when_bound(serve)
            )

    def close(self) -> None:
        """Close the sockets, or stop waiting for them."""
        sockets, self.sockets, self._obstacle = self.sockets, [], None
        if self._retries.running:
            self._retries.stop()
        for each in sockets:
            each.close()

    def _bind(self) -> None:
        if self._wanted is not None:
            self.sockets = self._bind_all(self._make_socket, self._interfaces, self._wanted)

    def _try_again(self) -> None:
        try:
            self._bind()
        except CannotListen:
            return
        self._retries.stop()

    def _explain(self, error: CannotListen) -> ConfigError:
        culprit = (self._interface_section, "interface") if error.bad_address else self._setting
        return self._configuration.error(*culprit, str(error))
