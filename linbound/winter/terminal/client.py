"""`linbound winter client`."""

from functools import partial
from random import randrange
from typing import Any

import click
from rich.console import Console, RenderableType

from linbound.cli.connecting import Connecting, connection_options
from linbound.cli.running import run
from linbound.cli.terminal import play_in_terminal
from linbound.net.dialing import Dial, Link
from linbound.net.route import Carrier, Route
from linbound.winter.archer import Archer
from linbound.winter.lan import Lan
from linbound.winter.settings import check_name
from linbound.winter.terminal.options import lan_options
from linbound.winter.terminal.screen import Screen

_CONNECT_SECONDS = 10
_IDLE_FRAME_SECONDS = 0.5


@click.command()
@click.argument("client_name", type=check_name, default=lambda: f"archer-{randrange(100, 1000)}")
@click.option("--server", metavar="HOST[:PORT]", help="Play there, encrypted, not on the LAN.")
@click.option("--game", type=check_name, metavar="NAME", help="Play only this game.")
@connection_options
@lan_options
def client(
    client_name: str, server: str | None, game: str | None, connecting: Connecting, lan: Lan
) -> None:
    """Shoot at zombies, as CLIENT_NAME or under a made-up name.

    Without --server, this finds the games on the LAN and plays them unencrypted.
    """
    trust = connecting.trust
    tls = connecting.carrier == Carrier.TLS or connecting.tls_port
    if server is None and (tls or trust.fingerprint or trust.ca_file):
        raise click.UsageError("--tls, --tls-port, --fingerprint and --ca-file need --server.")
    route = None if server is None else connecting.route(server, lan.port)

    async def play(reactor: Any) -> list[str]:
        connect = partial(_connect, reactor, route or lan)
        archer = Archer(reactor, client_name.encode(), connect, (game or "").encode())
        place = "on the LAN" if route is None else f"at {route.host}"
        screen = Screen(archer, f"{game or 'a game'} {place}")
        await archer.connect()
        await _show(reactor, archer, screen)
        return screen.summary()

    for line in run(play):
        click.echo(line)


async def _connect(reactor: Any, way: Route | Lan, archer: Archer) -> Link:
    async def attempt(dial: Dial) -> Link:
        return await dial(archer)

    if isinstance(way, Lan):
        return way.link(reactor, archer, archer.drops)
    return await way.open(reactor, attempt, _CONNECT_SECONDS)


async def _show(reactor: Any, archer: Archer, screen: Screen) -> None:
    def snapshot() -> object:
        return screen.choices, archer.heard_at, reactor.seconds() // _IDLE_FRAME_SECONDS

    def draw(console: Console) -> RenderableType:
        return screen.draw(*console.size, reactor.seconds())

    await play_in_terminal(reactor, screen.press, snapshot, draw, archer.watch)
