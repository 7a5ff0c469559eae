"""`linbound load`: simulated players who log in, chat and play on a server."""

import json
import sys
from contextlib import nullcontext, suppress
from typing import Any

import click
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text
from twisted.internet.defer import CancelledError

from linbound.cli.connecting import Connecting, connection_options
from linbound.cli.numbers import NumberRange
from linbound.cli.running import INTERRUPTED, run
from linbound.client import Disconnected, Refusal
from linbound.config.errors import printable
from linbound.net.addresses import format_endpoint
from linbound.net.timers import repeating
from linbound.ops.load.crowd import Crowd
from linbound.ops.load.guests import GuestBook
from linbound.ops.load.report import LoadReport, advice_on
from linbound.wire.codes import DEFAULT_PORT

_ARRIVALS_A_SECOND = 20
_SPARE_DESCRIPTORS = 64
_REDRAW_SECONDS = 0.5
_CARRIERS = {"dtls": "DTLS", "tls": "TLS", "plain": "plain UDP"}


@click.command()
@click.argument("host")
@click.option("--players", "-n", type=click.IntRange(1, 10_000), default=50, show_default=True)
@click.option(
    "--seconds",
    type=NumberRange(1, 3600),
    default=120,
    show_default=True,
    help="How long they play after the ramp-up.",
)
@click.option(
    "--ramp-up",
    type=NumberRange(0, 3600),
    help=f"Seconds over which they arrive. Default: {_ARRIVALS_A_SECOND} players a second.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")
@connection_options
def load(
    host: str,
    players: int,
    seconds: float,
    ramp_up: float | None,
    as_json: bool,
    connecting: Connecting,
) -> None:
    """Try your server, at HOST or HOST:PORT, with simulated players.

    They log in as guests, chat, and duel in locked rooms. Their accounts stay on the server, and
    later runs use them again. The status is 1 if anything was refused or anyone was cut off.
    """
    route = connecting.route(host, DEFAULT_PORT)
    endpoint = format_endpoint(route.host, route.port)
    ramp = players / _ARRIVALS_A_SECOND if ramp_up is None else ramp_up
    _allow_sockets(players)
    try:
        guests = GuestBook.for_server(endpoint)
    except OSError as error:
        raise click.ClickException(
            f"Cannot keep guests in {error.filename}: {error.strerror}."
        ) from None
    report, terminal = LoadReport(), Console(stderr=True)

    def progress() -> RenderableType:
        phase = "ramping up" if report.seconds < ramp else "playing"
        title = (
            f"{endpoint}: {phase}, {report.seconds:.0f} of {ramp + seconds:.0f} s. Ctrl-C stops."
        )
        bar = ProgressBar(ramp + seconds, report.seconds, width=60)
        return Group(Text(title), bar, Text(), _figures(report, players, report.online))

    async def main(reactor: Any) -> bool:
        live = Live(console=terminal, auto_refresh=False, transient=True)
        redraws = repeating(
            reactor, _REDRAW_SECONDS, lambda: live.update(progress(), refresh=True), True
        )
        with live if terminal.is_terminal else nullcontext(), redraws, suppress(CancelledError):
            await Crowd(reactor, route, guests, report).run(players, ramp, seconds)
            return True
        return False

    finished = run(main, Disconnected, Refusal)
    if as_json:
        click.echo(json.dumps(_as_data(report, endpoint, players, finished), indent=2))
    else:
        Console().print(_summary(report, endpoint, players, finished))
    sys.exit(INTERRUPTED if not finished else 1 if report.refusals else 0)


def _allow_sockets(players: int) -> None:
    if sys.platform == "win32":  # It has neither the limit nor the module.
        return
    import resource

    needed = 2 * players + _SPARE_DESCRIPTORS  # A player may try DTLS and TLS at once.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, needed), hard))
    except (OSError, ValueError):
        raise click.ClickException(
            f"{players:,} players need {needed:,} open files. Raise `ulimit -Hn`, or use fewer."
        ) from None


def _milliseconds(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.1f} ms"


def _figures(report: LoadReport, players: int, present: int) -> Table:
    carriers = "".join(f", {n:,} on {_CARRIERS[name]}" for name, n in report.carriers.items())
    p50, p99 = (_milliseconds(report.round_trips.percentile(percent)) for percent in (50, 99))
    lag = _milliseconds(report.lag.percentile(99))
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold")
    table.add_row("Players in", f"{present:,} of {players:,}{carriers}")
    table.add_row("New guests", f"{report.new_guests:,}")
    table.add_row("Matches", f"{report.matches_finished:,} finished of {report.matches_started:,}")
    table.add_row("Requests", f"{report.requests:,}")
    table.add_row(
        "Refusals", f"{report.refusals.total():,}", style="red" if report.refusals else ""
    )
    table.add_row("Round trip", f"p50 {p50}, p99 {p99}")
    table.add_row("Generator", f"{report.cpu:.0%} of a core, timers late by {lag} at p99")
    return table


def _summary(report: LoadReport, endpoint: str, players: int, finished: bool) -> Group:
    ending = "finished" if finished else "stopped"
    title = Text(f"{endpoint}: {ending} after {report.seconds:.0f} s\n", "bold")
    refusals = Table.grid(padding=(0, 1))
    refusals.add_column(justify="right", no_wrap=True)
    for sentence, count in report.refusals.most_common():
        refusals.add_row(f"{count:,} ×", Text(printable(sentence), "red"))
        if advice := advice_on(sentence):
            refusals.add_row("", Text(advice))
    verdict = Text("The generator kept up, so the round trips are the server's and the network's.")
    if report.generator_was_bottleneck:
        verdict = Text(
            "The generator was the bottleneck, so the round trips are too high. Use fewer"
            " players, an idle machine, or several machines.",
            "yellow",
        )
    troubles: list[RenderableType] = [refusals, Text()] if report.refusals else []
    return Group(title, _figures(report, players, report.most_online), Text(), *troubles, verdict)


def _as_data(report: LoadReport, endpoint: str, players: int, finished: bool) -> dict[str, object]:
    return {
        "server": endpoint,
        "finished": finished,
        "seconds": round(report.seconds, 1),
        "players": players,
        "players_in": report.most_online,
        "carriers": report.carriers,
        "new_guests": report.new_guests,
        "matches_started": report.matches_started,
        "matches_finished": report.matches_finished,
        "requests": report.requests,
        "refusals": [
            {"sentence": sentence, "count": count, "advice": advice_on(sentence)}
            for sentence, count in report.refusals.most_common()
        ],
        "round_trip_ms": {f"p{n}": report.round_trips.percentile(n) for n in (50, 99)},
        "generator": {
            "cpu": round(report.cpu, 2),
            "lag_p99_ms": report.lag.percentile(99),
            "bottleneck": report.generator_was_bottleneck,
        },
    }
