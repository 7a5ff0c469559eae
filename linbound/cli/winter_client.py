"""`linbound winter client`."""

from functools import partial
from random import randrange
from typing import Any

import click
from rich.console import Console
from rich.live import Live
from twisted.internet.defer import Deferred, race
from twisted.internet.task import LoopingCall
from twisted.python.failure import Failure

from linbound.cli.connecting import Connecting, connection_options
from linbound.cli.keyboard import key_presses
from linbound.cli.running import run
from linbound.cli.winter_options import lan_options
from linbound.cli.winter_screen import Screen
from linbound.config.winter import check_name
from linbound.net.dialing import Dial, Link
from linbound.net.route import Carrier, Route
from linbound.winter.archer import Archer
from linbound.winter.lan import Lan

_CONNECT_SECONDS = 10
_FRAME_SECONDS = 0.04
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
    if server is None and (connecting.carrier == Carrier.TLS or trust.fingerprint or trust.ca_file):
        raise click.UsageError("--tls, --fingerprint and --ca-file need --server.")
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
    """Draw, and obey keys, until the player quits or watching fails."""
    console, presses, drawn = Console(), 0, None
    live = Live(console=console, screen=True, auto_refresh=False)
    quitting: Deferred[None] = Deferred()

    def pressed(key: str) -> None:
        nonlocal presses
        presses += 1
        if key not in ("q", "Q", "c-c"):
            screen.press(key)
        elif not quitting.called:
            quitting.callback(None)

    def draw() -> None:
        nonlocal drawn
        now = reactor.seconds()
        if (state := (presses, archer.heard_at, now // _IDLE_FRAME_SECONDS)) != drawn:
            drawn = state
            live.update(screen.draw(*console.size, now), refresh=True)

    frames = LoopingCall(draw)
    frames.clock = reactor
    with key_presses(reactor, pressed), live:
        drawing = frames.start(_FRAME_SECONDS)
        watching = Deferred.fromCoroutine(archer.watch())
        # Each outcome is wrapped, so that a failure ends the race too.
        ends: list[Deferred[Any]] = [quitting, drawing, watching]
        try:
            _, (outcome,) = await race([each.addBoth(lambda result: [result]) for each in ends])
        finally:
            if frames.running:
                frames.stop()
    if isinstance(outcome, Failure):
        outcome.raiseException()
