"""`linbound winter`."""

import click

from linbound.cli.winter_client import client
from linbound.cli.winter_server import server


@click.group(commands=[server, client])
def winter() -> None:
    """Archers on the Wall shoot at a zombie."""
