"""`linbound netgame`: play on a server, play alone, or compare the synchronisation modes."""

from contextlib import closing
from random import Random
from statistics import fmean
from typing import Any

import click
from rich.console import Console
from rich.table import Column, Table

from linbound.cli.config import current_configuration
from linbound.cli.connecting import Connecting, connection_options
from linbound.cli.numbers import NumberRange
from linbound.cli.running import run
from linbound.netgame.client import NetgameClient, TurnedAway
from linbound.netgame.codec import MAX_PLAYERS
from linbound.netgame.lab import Findings, measure
from linbound.netgame.settings import DEFAULT_PORT, MAX_TURN_MS, MIN_TURN_MS, NetgameSettings
from linbound.netgame.simulation import Computer, Network, Scorer, Simulation
from linbound.netgame.sync import MODES
from linbound.netgame.terminal.screen import play

_MILLISECONDS = click.IntRange(0, 5000)
_HEADINGS = ("delay", "p95", "late", "lost", "mispredictions", "stalls", "replays", "turns/s")

_turn_ms_option = click.option(
    "--turn-ms",
    type=click.IntRange(MIN_TURN_MS, MAX_TURN_MS),
    help="The length of a turn. Default: as in the settings.",
)


@click.group(context_settings={"show_default": True})
def netgame() -> None:
    """Play netgame, a rocket arena, or study how it keeps players in step."""


@netgame.command()
@click.argument("server", metavar="HOST[:PORT]")
@click.option("--watch", is_flag=True, help="Only watch.")
@connection_options
def client(server: str, watch: bool, connecting: Connecting) -> None:
    """Play on a server. Arrow keys or WASD turn and walk, space shoots and q quits."""
    route = connecting.route(server, DEFAULT_PORT)

    async def main(reactor: Any) -> None:
        client = NetgameClient(reactor, route, playing=not watch)
        await client.connect()
        with closing(client):
            await play(reactor, client.pilot, lambda: str(client.link or ""), client.stay_connected)

    run(main, TurnedAway)


@netgame.command()
@click.option(
    "--opponents", type=click.IntRange(0, MAX_PLAYERS - 1), default=3, help="Computer players."
)
@_turn_ms_option
@click.option("--seed", type=int, help="Fixes where players appear.")
def local(opponents: int, turn_ms: int | None, seed: int | None) -> None:
    """Play computer players, without a network."""
    settings = _settings(turn_ms)

    async def main(reactor: Any) -> None:
        sync = MODES[settings.sync](settings.board())
        simulation = Simulation(reactor, settings, sync, Network(), Random(seed))
        human = Scorer(simulation)
        for _ in range(opponents):
            Computer(simulation)
        await play(reactor, human.pilot, lambda: "local game", score=human.score)

    run(main)


@netgame.command()
@click.option("--delay", type=_MILLISECONDS, default=120, help="Milliseconds each way.")
@click.option("--jitter", type=_MILLISECONDS, default=40, help="Milliseconds more or less.")
@click.option("--loss", type=NumberRange(0, 100), default=2, help="Percent lost each way.")
@click.option("--players", type=click.IntRange(1, MAX_PLAYERS), default=4, help="Computer players.")
@click.option("--seconds", type=click.IntRange(1, 3600), default=120, help="Simulated time.")
@_turn_ms_option
@click.option("--seed", type=int, default=1, help="The same seed gives the same figures.")
def lab(
    delay: int, jitter: int, loss: float, players: int, seconds: int, turn_ms: int | None, seed: int
) -> None:
    """Compare the synchronisation modes on a simulated network."""
    settings = _settings(turn_ms)
    network = Network(delay / 1000, jitter / 1000, loss / 100)
    click.echo(
        f"Players: {players}. Time: {seconds} s in turns of {settings.turn_ms} ms.\n"
        f"Each way: delay {delay} ms, jitter {jitter} ms, loss {loss:g}%.\n"
    )
    columns = (Column(heading, justify="right") for heading in _HEADINGS)
    table = Table("mode", *columns, box=None, pad_edge=False)
    for mode in MODES:
        in_mode = settings.model_copy(update={"sync": mode})
        findings = measure(in_mode, settings.board(), network, players, seconds, seed)
        table.add_row(mode, *_figures(findings, seconds))
    Console().print(table)
    click.echo(
        "\ndelay, p95: milliseconds from a key press to the STATE that shows its effect\n"
        "late: turns from the one an action was meant for to the one it applied in\n"
        "lost: actions that never applied\n"
        "mispredictions: times that a STATE moved a player from where its client drew it\n"
        "stalls: turns that had to wait for a player\n"
        "replays: turns that rewrote a past which the players had already seen"
    )


def _figures(findings: Findings, seconds: int) -> list[str]:
    timing = ["-"] * 3
    if delays := sorted(findings.delays):
        mean, p95 = fmean(delays), delays[len(delays) * 95 // 100]
        timing = [f"{mean * 1000:.0f}", f"{p95 * 1000:.0f}", f"{fmean(findings.lateness):.2f}"]
    counts = findings.lost, findings.mispredictions, findings.stalls, findings.replays
    return [*timing, *map(str, counts), f"{findings.turns / seconds:.1f}"]


def _settings(turn_ms: int | None) -> NetgameSettings:
    settings = current_configuration().settings.section(NetgameSettings)
    return settings.model_copy(update={"turn_ms": turn_ms or settings.turn_ms})
