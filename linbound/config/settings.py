"""Every setting, with its default and its description.

To add a section to the daemon itself, subclass `Section` and give it a field in `Settings`.
`python -m tools.generate` then rewrites etc/ and the table in docs/configuration.md.
"""

from contextlib import suppress
from functools import cache
from typing import Any, Self, TypeVar, cast

from pydantic import ConfigDict, Field, model_validator

from linbound.config import values
from linbound.config.cluster import ClusterSettings
from linbound.config.community import CommunitySettings
from linbound.config.matches import MatchSettings
from linbound.config.matrix import MatrixSettings
from linbound.config.metrics import MetricsSettings
from linbound.config.section import Conflict, Frozen, Section
from linbound.config.web import WebSettings
from linbound.config.webhook import WebhookSettings
from linbound.net.addresses import LAN, AddressSet
from linbound.plugins import GAMES, SERVICES, find_plugins

S = TypeVar("S", bound=Section)


class DaemonSettings(Section):
    """What all services share."""

    name: values.ServerName = Field(
        default="LinBound",
        description=f"The name shown in server lists, at most {values.MAX_NAME_BYTES} bytes.",
    )
    state_dir: values.StateDirectory = Field(
        default_factory=values.default_state_dir,
        description="The folder for what the daemon keeps. Empty means the user's data folder.",
    )
    database: values.DatabaseURL = Field(
        default=None,
        repr=False,
        description="The database's URL. Empty means an SQLite file in `state_dir`.",
    )
    interface: values.Interfaces = Field(
        default=(),
        description="The numeric addresses to listen on, or `all` for every IPv4 and IPv6 address.",
    )
    plaintext_from: values.Addresses = Field(
        default=LAN,
        description="Who may connect unencrypted: `none`, `loopback`, `lan`, `anywhere`, or a list "
        "of addresses and CIDR blocks.",
    )
    trace: values.Addresses = Field(
        default=AddressSet.parse("none"),
        description="The peers whose messages and dropped datagrams are logged, with secrets "
        "hidden. Written like `plaintext_from`.",
    )


class TLSSettings(Section):
    """The certificate for DTLS and TLS. Without one, the daemon makes and renews its own."""

    certificate: values.OptionalFile = Field(
        default=None,
        description="A PEM file with the certificate, then the rest of its chain. A renewed one is "
        "served within seconds.",
    )
    private_key: values.OptionalFile = Field(
        default=None, description="A PEM file with the certificate's key, without a passphrase."
    )

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if (self.certificate is None) != (self.private_key is None):
            raise Conflict("give both certificate and private_key", "certificate", "private_key")
        return self


class LinBoundSettings(Section):
    """The LinBound service."""

    port: values.Port = Field(
        default=6545,
        description="The UDP port, for DTLS and plaintext, or `off`. With 0 the system picks one.",
    )
    tls_port: values.Port = Field(default=6545, description="The TCP port for TLS, or `off`.")
    max_players: values.Count = Field(
        default=50000, description="How many players may be logged in at once."
    )
    min_level: values.Level = Field(default=0, description="The lowest level that may log in.")
    max_level: values.Level = Field(default=255, description="The highest level that may log in.")
    idle_timeout: values.Seconds = Field(
        default=300.0, description="Seconds of silence after which a connection is closed."
    )
    send_port: values.Port = Field(
        default=None,
        description="Send plain UDP from this port instead of `port`. Split-port clients expect "
        "6543.",
    )
    client_port: values.RemotePort = Field(
        default=None,
        description="Send plain UDP to this port instead of the one a client sent from. Split-port "
        "clients expect 6545. This does not cross a NAT.",
    )
    plaintext_from: values.InheritedAddresses = Field(
        default=None,
        description="Who may use this service unencrypted. Empty means the same as in `[daemon]`.",
    )

    @model_validator(mode="after")
    def _some_level_is_admitted(self) -> Self:
        if self.min_level > self.max_level:
            raise Conflict(
                f"min_level ({self.min_level}) is above max_level ({self.max_level})",
                "min_level",
                "max_level",
            )
        return self


class LimitsSettings(Section):
    """Limits against abuse. An IPv6 /64 counts as one address."""

    connections_per_address: values.Count = Field(
        default=256,
        description="Connections that one address may hold. Players behind one NAT share them.",
    )
    encrypted_connections: values.Count = Field(
        default=50000,
        description="DTLS associations and TLS, HTTP and HTTPS connections of all services "
        "together, WebSockets included. Each takes up to 85 KiB.",
    )
    failed_logins_per_minute: values.Count = Field(
        default=10,
        description="Failed logins for each pair of address and account. A looser bound holds for "
        "each address.",
    )
    accounts_per_hour: values.Count = Field(
        default=100, description="Accounts that one address may create."
    )
    matches_per_minute: values.Count = Field(
        default=20, description="Matches that one account may start or queue for."
    )
    messages_per_second: values.Count = Field(
        default=50,
        description="Messages from one connection. A burst of five seconds' worth passes.",
    )
    chats_per_second: values.Count = Field(
        default=2,
        description="Chat lines from one connection. A burst of five seconds' worth passes.",
    )


class ShopSettings(Section):
    """What gold buys."""

    catalogue: values.OptionalFile = Field(
        default=None, description="An ini file that adds to the built-in catalogue, or changes it."
    )


class RetentionSettings(Section):
    """Backups, in the `backups` folder of `state_dir`."""

    daily_backups: values.CountOrZero = Field(
        default=7, description="How many daily backups to keep; 0 makes none."
    )


class Settings(Frozen):
    """All sections, including those of games and services. `Settings()` holds the defaults."""

    model_config = ConfigDict(extra="allow")

    daemon: DaemonSettings = Field(default_factory=DaemonSettings)
    tls: TLSSettings = Field(default_factory=TLSSettings)
    linbound: LinBoundSettings = Field(default_factory=LinBoundSettings)
    battle: MatchSettings = Field(default_factory=MatchSettings)
    shop: ShopSettings = Field(default_factory=ShopSettings)
    community: CommunitySettings = Field(default_factory=CommunitySettings)
    limits: LimitsSettings = Field(default_factory=LimitsSettings)
    web: WebSettings = Field(default_factory=WebSettings)
    webhook: WebhookSettings = Field(default_factory=WebhookSettings)
    cluster: ClusterSettings = Field(default_factory=ClusterSettings)
    metrics: MetricsSettings = Field(default_factory=MetricsSettings)
    retention: RetentionSettings = Field(default_factory=RetentionSettings)
    matrix: MatrixSettings = Field(default_factory=MatrixSettings)

    @model_validator(mode="before")
    @classmethod
    def _with_installed_sections(cls, given: dict[str, Any]) -> dict[str, Any]:
        if unknown := given.keys() - sections().keys():
            raise ValueError(f"unknown sections: {', '.join(sorted(unknown))}")
        return {
            name: model.model_validate(given.get(name, {})) for name, model in sections().items()
        }

    def section(self, model: type[S]) -> S:
        """Return the section that an installed game or service declared with this model."""
        for _, section in self:
            if isinstance(section, model):
                return section
        raise LookupError(f"no installed game or service has the settings {model.__name__}")


@cache
def sections() -> dict[str, type[Section]]:
    """The model of each section, by name: the daemon's own, then those of installed packages.

    A game's model that extends one of the daemon's takes its place. Any other gets a section
    named like its entry point, if that name is free.
    """
    own = {
        name: cast(type[Section], field.annotation) for name, field in Settings.model_fields.items()
    }
    models = dict(own)
    for entry in find_plugins(GAMES, SERVICES):
        with suppress(Exception):  # The daemon logs why, when it loads the game or service itself.
            model = entry.load().settings_model
            if extended := [name for name, base in own.items() if issubclass(model, base)]:
                models[extended[0]] = model
            elif issubclass(model, Section):
                models.setdefault(entry.name.lower(), model)
    return models


def optional_parts_off() -> list[str]:
    """Overrides that switch off every section which has an `enabled` key."""
    return [
        f"{name}.enabled=no"
        for name, model in sections().items()
        if "enabled" in model.model_fields
    ]
