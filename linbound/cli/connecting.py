"""The options with which every command reaches a server."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from linbound.net.addresses import is_numeric
from linbound.net.route import Carrier, Route
from linbound.net.trust import Trust


@dataclass(frozen=True)
class Connecting:
    """What the options ask for."""

    carrier: Carrier
    trust: Trust
    tls_port: int | None

    def route(self, server: str, default_port: int) -> Route:
        """The way to HOST, HOST:PORT or [HOST]:PORT."""
        try:
            host, port = split_endpoint(server, default_port)
            return Route(host, port, self.carrier, self.trust, self.tls_port)
        except ValueError as error:
            raise click.UsageError(f"{server!r}: {error}.") from None


def split_endpoint(server: str, default_port: int) -> tuple[str, int]:
    """Read HOST, HOST:PORT or [HOST]:PORT, or raise ValueError."""
    if is_numeric(server):
        return server, default_port
    parts = urlsplit(f"//{server}")
    if not parts.hostname or parts.netloc != server or "@" in server:
        raise ValueError("write HOST or HOST:PORT")
    return parts.hostname, default_port if parts.port is None else parts.port


def connection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which gets them as `connecting`."""

    @click.option("--plain", is_flag=True, help="Do not encrypt. Servers allow it on a LAN.")
    @click.option("--tls", is_flag=True, help="Use TLS over TCP without trying DTLS first.")
    @click.option("--tls-port", type=click.IntRange(1, 65535), help="If it differs from UDP's.")
    @click.option("--fingerprint", help="Accept only this key, as `linbound certificate` shows it.")
    @click.option(
        "--ca-file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Accept only a certificate that these roots vouch for.",
    )
    @wraps(command)
    def with_options(
        *,
        plain: bool,
        tls: bool,
        tls_port: int | None,
        fingerprint: str | None,
        ca_file: Path | None,
        **others: Any,
    ) -> None:
        if plain and (tls or fingerprint or ca_file):
            raise click.UsageError("--plain excludes --tls, --fingerprint and --ca-file.")
        try:
            trust = Trust(fingerprint, ca_file)
        except ValueError as error:
            raise click.UsageError(f"{error}.") from None
        carrier = Carrier.PLAIN if plain else Carrier.TLS if tls else Carrier.AUTO
        command(connecting=Connecting(carrier, trust, tls_port), **others)

    return with_options
