"""All that the author of a service needs. docs/extending.md shows how to write one."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Annotated, Any, ClassVar

from pydantic import Field
from twisted.internet.interfaces import IReactorTime

from linbound.config import LimitsSettings, values
from linbound.config.section import Section
from linbound.net.drops import DropReason, Drops
from linbound.net.peer import Peer, Receiver

__all__ = ["DropReason", "Peer", "Port", "Service", "ServiceContext", "ServiceSettings", "TLSPort"]

Port = Annotated[values.Port, Field(description="The UDP port, for DTLS and plaintext, or `off`.")]
TLSPort = Annotated[values.Port, Field(description="The TCP port for TLS, or `off`.")]


class ServiceSettings(Section):
    """A service's section of the settings. A subclass gives the ports and adds its own keys."""

    enabled: bool = Field(default=True, description="Whether to run this service.")
    port: Port = None
    tls_port: TLSPort = None
    plaintext_from: values.InheritedAddresses = Field(
        default=None,
        description="Who may play unencrypted. Empty means the same as in `[daemon]`. Here "
        "`anywhere` counts as `lan`, since a forged address would draw a flood.",
    )


@dataclass(frozen=True)
class ServiceContext:
    """What the daemon gives a service besides its settings."""

    clock: IReactorTime
    drops: Drops
    limits: LimitsSettings = field(default_factory=LimitsSettings)
    random: Random = field(default_factory=Random)


class Service(Receiver):
    """A protocol of its own, named by a `linbound.services` entry point.

    `linbound config check` makes one too, so timers and sockets belong in `start`.
    """

    settings_model: ClassVar[type[Section]] = ServiceSettings
    page: ClassVar[Path | None] = None
    """A folder of browser files. Its index.html is served as /NAME.html and the rest in /NAME/."""
    idle_timeout: ClassVar[float] = 60
    """Seconds of silence after which a stream or a DTLS association is closed."""
    limits_own_rate: ClassVar[bool] = False
    """Whether the service applies `[limits] messages_per_second` in place of the daemon."""
    udp_only: ClassVar[bool] = False
    """Serve plain UDP to anyone, and nothing else. The protocol must prove addresses itself."""

    def __init__(self, settings: Any, context: ServiceContext) -> None:
        self.settings = settings
        self.context = context

    def start(self) -> None:
        """The ports are about to open."""

    def stop(self) -> None:
        """The ports are about to close, so this is the last chance to send."""

    def client_count(self) -> int | None:
        """The figure for the `linbound_game_clients` metric, or None to leave the service out."""
        return None
