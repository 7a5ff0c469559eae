"""Every setting, with its default and its description.

To add a section, subclass `Section` and give it a field in `Settings`. `python -m
tools.write_settings` then rewrites the files in etc/ and the table in docs/configuration.md.
"""

from typing import Self, cast

from pydantic import Field, model_validator

from linbound.config import values
from linbound.config.battle import BattleSettings
from linbound.config.cluster import ClusterSettings
from linbound.config.community import CommunitySettings
from linbound.config.matrix import MatrixSettings
from linbound.config.metrics import MetricsSettings
from linbound.config.retention import RetentionSettings
from linbound.config.section import MAIN_FILE, Conflict, Frozen, Section
from linbound.config.shop import ShopSettings
from linbound.config.web import WebSettings
from linbound.net.addresses import LAN, AddressSet
from linbound.netgame.settings import NetgameSettings
from linbound.winter.bridge.settings import RendezvousSettings
from linbound.winter.settings import WinterSettings


class DaemonSettings(Section):
    """What all services share."""

    file = MAIN_FILE

    name: values.ServerName = Field(
        default="LinBound",
        description=f"The name shown in server lists, at most {values.MAX_NAME_BYTES} bytes.",
    )
    state_dir: values.StateFolder = Field(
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

    file = MAIN_FILE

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

    file = MAIN_FILE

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

    file = MAIN_FILE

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


class Settings(Frozen):
    """All sections. `Settings()` holds the defaults."""

    daemon: DaemonSettings = Field(default_factory=DaemonSettings)
    tls: TLSSettings = Field(default_factory=TLSSettings)
    linbound: LinBoundSettings = Field(default_factory=LinBoundSettings)
    battle: BattleSettings = Field(default_factory=BattleSettings)
    shop: ShopSettings = Field(default_factory=ShopSettings)
    community: CommunitySettings = Field(default_factory=CommunitySettings)
    limits: LimitsSettings = Field(default_factory=LimitsSettings)
    web: WebSettings = Field(default_factory=WebSettings)
    cluster: ClusterSettings = Field(default_factory=ClusterSettings)
    metrics: MetricsSettings = Field(default_factory=MetricsSettings)
    retention: RetentionSettings = Field(default_factory=RetentionSettings)
    netgame: NetgameSettings = Field(default_factory=NetgameSettings)
    winter: WinterSettings = Field(default_factory=WinterSettings)
    rendezvous: RendezvousSettings = Field(default_factory=RendezvousSettings)
    matrix: MatrixSettings = Field(default_factory=MatrixSettings)


SECTIONS = {
    name: cast(type[Section], field.annotation) for name, field in Settings.model_fields.items()
}
