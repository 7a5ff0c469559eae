"""`linbound winter`."""

import click

from linbound.cli.winter_bridge import bridge
from linbound.cli.winter_client import client
from linbound.cli.winter_server import server


@click.group(commands=[server, client, bridge])
def winter() -> None:
    """Archers on the Wall shoot at a zombie."""
