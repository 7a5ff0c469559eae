"""`linbound winter`."""

import click

from linbound.winter.terminal.bridge import bridge
from linbound.winter.terminal.client import client
from linbound.winter.terminal.server import server


@click.group(commands=[server, client, bridge])
def winter() -> None:
    """Archers on the Wall shoot at a zombie."""
