"""The options that winter's commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from linbound.winter.lan import EVERYONE, Lan
from linbound.winter.settings import BROADCAST_PORT, PORT, check_broadcast

_PORT = click.IntRange(1, 65535)


def lan_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say where the LAN's games are, for a command that takes `lan`."""

    @click.option(
        "--broadcast",
        type=check_broadcast,
        default=EVERYONE,
        show_default=True,
        metavar="ADDRESS",
        help="The LAN's broadcast address.",
    )
    @click.option("--port", type=_PORT, default=PORT, help=f"Where servers listen ({PORT}).")
    @click.option(
        "--broadcast-port",
        type=_PORT,
        default=BROADCAST_PORT,
        help=f"Where servers broadcast to ({BROADCAST_PORT}).",
    )
    @wraps(command)
    def with_options(*, broadcast: str, port: int, broadcast_port: int, **others: Any) -> None:
        command(lan=Lan(broadcast, port, broadcast_port), **others)

    return with_options
