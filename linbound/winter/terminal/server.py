"""`linbound winter server`: the daemon with nothing but one game of winter."""

from contextlib import closing
from typing import Any

import click
from filelock import Timeout
from twisted.internet.defer import Deferred
from twisted.logger import globalLogBeginner

from linbound.cli.config import current_configuration
from linbound.cli.running import run
from linbound.config import ConfigError, load
from linbound.config.settings import optional_parts_off
from linbound.logs import as_plain
from linbound.net.broadcast import Broadcast
from linbound.net.sockets import CannotListen
from linbound.winter.lan import EVERYONE
from linbound.winter.settings import WinterSettings, check_broadcast, check_name

_ADVICE = (
    "Stop the daemon, winter server or joined bridge that runs on this machine. A daemon can"
    " host the game itself: add the name to [winter] games and restart it."
)


@click.command()
@click.argument("game_name", type=check_name, required=False)
@click.option(
    "--broadcast",
    type=check_broadcast,
    metavar="ADDRESS",
    help=f"The LAN's broadcast address. Default: the setting, else {EVERYONE}.",
)
def server(game_name: str | None, broadcast: str | None) -> None:
    """Host one game, and broadcast it on the LAN, until Ctrl-C.

    Ports, pace and certificate come from the settings, as for the daemon.
    """
    from linbound.daemon import CannotStart, Daemon  # Slow, and no other command needs it.

    if game_name is not None and ("," in game_name or game_name.isspace()):
        raise click.BadParameter("must hold no comma, and not be blank.", param_hint="GAME_NAME")
    options = click.get_current_context().find_root().params
    settings = current_configuration().settings.section(WinterSettings)
    if settings.port is None:
        raise click.ClickException("[winter] port is off, so no player on the LAN could shoot.")
    address = broadcast or settings.broadcast or EVERYONE
    overrides = [
        *options["overrides"],
        *optional_parts_off(),
        "linbound.port=off",
        "linbound.tls_port=off",
        "linbound.send_port=off",
        "metrics.port=off",
        "winter.enabled=yes",
        f"winter.games={game_name or settings.games[0]}",
        f"winter.broadcast={address}",
    ]

    async def serve(reactor: Any) -> None:
        try:
            daemon: Any = Daemon(reactor, load(options["path"], overrides))
        except ConfigError as error:
            raise _explain(error) from None
        winter = daemon.getServiceNamed("winter")
        # The daemon would wait for the port, but here there is nothing else to serve.
        if winter.listeners.port is None:
            raise click.ClickException(f"UDP port {settings.port} is in use. {_ADVICE}")
        with closing(Broadcast(address, settings.broadcast_port, daemon.drops)) as probe:
            probe.check_route()
        globalLogBeginner.beginLoggingTo([as_plain()], redirectStandardIO=False)
        try:
            daemon.startService()
        except CannotStart as error:
            raise _explain(error) from None
        click.echo("Players on the LAN can now run `linbound winter client`. Ctrl-C stops.")
        try:
            await Deferred()
        finally:
            await daemon.stopService()

    run(serve)


def _explain(error: Exception) -> click.ClickException:
    """The daemon's complaint, with advice if another program holds its port or its folder."""
    problem = str(error).removeprefix("linbound: ")
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, Timeout) or (isinstance(cause, CannotListen) and cause.busy):
            return click.ClickException(f"{problem}. {_ADVICE}")
        cause = cause.__context__
    return click.ClickException(problem)
