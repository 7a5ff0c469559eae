"""`linbound demo`: two computer players fight on a throw-away daemon."""

import sys
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from rich.console import Console
from twisted.internet.defer import Deferred, FirstError, gatherResults

from linbound.battle.terminal.scenes import Recording, stage
from linbound.battle.terminal.showing import show, speed_option
from linbound.cli.running import INTERRUPTED, run
from linbound.client import Client, Disconnected, Refusal, Trust, connect, play_match
from linbound.config import Configuration, load
from linbound.config.settings import optional_parts_off
from linbound.daemon import Daemon
from linbound.wire.event import Event

_LOOPBACK = "127.0.0.1"
_PLAYERS = ("Ember", "Frost")
_AIM_ERROR = 0.2
_SHOW_SECONDS = 30
_FIGHT_TIMEOUT = 60


@click.command()
@speed_option
def demo(speed: float) -> None:
    """Watch two computer players fight.

    They play over UDP on a throw-away daemon that listens on loopback and uses none of your
    settings. The match is then shown in about half a minute. Press q to stop.
    """
    try:
        scenes = stage(run(_record_match, Disconnected, Refusal))
        # A long match is hurried; a short one is not dragged out.
        haste = max(1, sum(scene.seconds for scene in scenes) / _SHOW_SECONDS)
        show(Console(), scenes, speed * haste)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


async def _record_match(reactor: Any) -> Recording:
    fight = Deferred.fromCoroutine(_fight(reactor))
    return await fight.addTimeout(_FIGHT_TIMEOUT, reactor)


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
                reactor, _LOOPBACK, port, trust=Trust(daemon.certificate_store.pair.fingerprint)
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
        "metrics.port=off",
        *optional_parts_off(),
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
    mask = await owner.fetch_mask(*match.ground)
    return Recording(mask, match.teams, events)
