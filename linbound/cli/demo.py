"""`linbound demo`: two computer players fight on a throw-away daemon."""

import signal
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from rich.console import Console
from twisted.internet.defer import Deferred, FirstError, gatherResults
from twisted.python.failure import Failure

from linbound.cli.scenes import Recording, stage
from linbound.cli.showing import show
from linbound.client import Client, Disconnected, Refusal, Trust, Unreachable, connect, play_match
from linbound.config import ConfigError, Configuration, load
from linbound.config.settings import SECTIONS
from linbound.daemon import Daemon
from linbound.wire.event import Event

_LOOPBACK = "127.0.0.1"
_PLAYERS = ("Ember", "Frost")
_AIM_ERROR = 0.2
_SHOW_SECONDS = 30
_FIGHT_TIMEOUT = 60
_SLOWEST = 0.1
_INTERRUPTED = 130


@click.command()
@click.option(
    "--speed", default=1.0, help="2 is twice as fast, 0.5 half, and inf does not wait at all."
)
def demo(speed: float) -> None:
    """Watch two computer players fight.

    They play over UDP on a throw-away daemon that listens on loopback and uses none of your
    settings. The match is then shown in about half a minute.
    """
    if not speed >= _SLOWEST:  # Unlike `<`, this refuses NaN too.
        raise click.BadParameter(f"must be {_SLOWEST} or more.", param_hint="--speed")
    try:
        scenes = stage(_record_match())
        # A long match is hurried; a short one is not dragged out.
        haste = max(1, sum(scene.seconds for scene in scenes) / _SHOW_SECONDS)
        show(Console(), scenes, speed * haste)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except (ConfigError, Disconnected, Refusal, Unreachable) as error:
        raise click.ClickException(f"The demo could not be played: {error}") from None


def _record_match() -> Recording:
    """Run the reactor for one match. A signal takes effect once the daemon is cleared away."""
    from twisted.internet import reactor as default_reactor  # Importing it installs it.

    reactor: Any = default_reactor
    outcomes: list[Recording | Failure] = []
    signals: list[int] = []

    def begin() -> None:
        fight = Deferred.fromCoroutine(_fight(reactor)).addTimeout(_FIGHT_TIMEOUT, reactor)
        fight.addBoth(outcomes.append).addBoth(lambda _: reactor.stop())

    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda received, _: signals.append(received))
    reactor.callWhenRunning(begin)
    reactor.run(installSignalHandlers=False)
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.default_int_handler)
    if signals:
        raise KeyboardInterrupt
    (outcome,) = outcomes
    if isinstance(outcome, Failure):
        outcome.raiseException()
    return outcome


async def _fight(reactor: Any) -> Recording:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="linbound-demo-")))
        daemon = Daemon(reactor, _throw_away_configuration(folder))
        daemon.startService()
        stack.push_async_callback(daemon.stopService)
        port, players = daemon.linbound.listeners.port, []
        assert port is not None
        for name in _PLAYERS:
            player = await connect(
                reactor, _LOOPBACK, port, trust=Trust(daemon.keyring.pair.fingerprint)
            )
            players.append(await stack.enter_async_context(player))
            await player.log_in_as_guest(name)
        return await _duel(*players)


def _throw_away_configuration(folder: Path) -> Configuration:
    empty = folder / "linbound.ini"  # Naming a file keeps the user's own from being read.
    empty.touch()
    overrides = [
        f"daemon.state_dir={folder}",
        f"daemon.interface={_LOOPBACK}",
        "linbound.port=0",
        "linbound.tls_port=off",
        "battle.pace=0",
        *(
            f"{name}.enabled=no"
            for name, model in SECTIONS.items()
            if "enabled" in model.model_fields
        ),
    ]
    return load(empty, overrides)


async def _duel(owner: Client, guest: Client) -> Recording:
    events: list[Event] = []
    owner.listeners.append(events.append)
    room = await owner.create_room("demo")
    await guest.join_room(room.number)
    await guest.take_seat()
    match = await owner.start_match()
    playing = [Deferred.fromCoroutine(play_match(p, error=_AIM_ERROR)) for p in (owner, guest)]
    try:
        await gatherResults(playing, consumeErrors=True)
    except FirstError as error:
        error.subFailure.raiseException()
    mask = await owner.fetch_mask(match.settings.map, match.settings.side)
    return Recording(mask, match.teams, events)
