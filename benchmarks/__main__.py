"""`python -m benchmarks [NAME]...` prints its figures and then its verdicts, in Markdown."""

import gc
import resource
import traceback
from pathlib import Path
from pkgutil import resolve_name
from time import monotonic

import click

from benchmarks import profiling, report, targets
from benchmarks.options import OPTIONS
from benchmarks.publish import write_docs
from benchmarks.report import Row
from linbound.cli.numbers import NumberRange

_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

# Each takes the seconds of a run and yields rows, which benchmarks/targets.py judges.
SUITES = {
    "relay": "relay_suite:relay",
    "carriers": "relay_suite:carriers",
    "turns": "games_suite:turns",
    "ticks": "games_suite:ticks",
    "memory": "relay_suite:memory",
    "start": "start_suite:start",
    "restart": "restart_suite:restart",
    "logins": "logins_suite:logins",
    "results": "results_suite:results",
    "accounts": "accounts_suite:accounts",
    "battle": "battle_suite:battle",
    "netgame": "netgame_suite:netgame",
    "cluster": "cluster_suite:cluster",
    "tournament": "tournament_suite:first_round",
    "capacity-websocket": "capacity_suite:by_websocket",
    "capacity-dtls": "capacity_suite:by_dtls",
    "requests": "requests_suite:requests",
}
_ONLY_BY_NAME = {"balance": "battle_suite:balance"}
_ALL = SUITES | _ONLY_BY_NAME


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(_ALL))
@click.option("--seconds", type=NumberRange(0.1, 20), default=1, help="The length of a run.")
@click.option("--minutes", type=NumberRange(0.01, 60), default=5, help="That of a capacity run.")
@click.option("--only", default="", metavar="WORD,...", help="Run a part of each suite; see below.")
@click.option("--save", type=_FILE, help="Merge each suite's rows into this JSON file.")
@click.option("--publish", is_flag=True, help="Write all that is saved to docs/performance.md.")
@click.option("--profile", type=_FILE, help="Write the daemon's sampled stacks to this file.")
def main(
    names: tuple[str, ...],
    seconds: float,
    minutes: float,
    only: str,
    save: Path | None,
    publish: bool,
    profile: Path | None,
) -> None:
    """Run the named benchmarks, or all but balance. Run nothing else meanwhile.

    \b
    Each word of --only narrows one choice and leaves the others whole:
      carriers  udp dtls tls websocket
      servers   linbound node bun boardgame.io enet
      relay     saturated light lobby busy
      turns     saturated steady
      restart   recovery saving tenth
      logins    ticket password
      capacity  tenth (of the players)
      requests  1x 100x, and accounts chat friends guilds moderation progress rooms matches
                games tournaments

    \b
    One figure in ten seconds:
      relay --only linbound,websocket,saturated
    """
    if save and (only or profile):
        raise click.UsageError("--save is for whole suites, without --only or --profile.")
    if publish and not save:
        raise click.UsageError("--publish needs --save.")
    _check_files(save, profile)
    OPTIONS.only = frozenset(only.lower().replace(",", " ").split())
    OPTIONS.profile, OPTIONS.capacity_seconds = profile, 60 * minutes
    _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    click.echo(f"{Row('work', 'cost', 'notes')}\n|---|---|---|")
    measured, failed = [], []
    for name in names or SUITES:
        rows, finished = _run(name, seconds)
        measured += rows
        if not finished:
            failed.append(name)
        if save:
            report.save(save, name, rows)
        if save and publish:
            write_docs(save)
    click.echo("\n" + targets.table(measured, with_unmeasured=not names))
    if profile:
        click.echo("\n".join(profiling.summary(profile)), err=True)
    if failed:
        raise click.ClickException(f"Failed: {' '.join(failed)}.")
    if unknown := OPTIONS.only - OPTIONS.offered:
        raise click.UsageError(f"--only {','.join(sorted(unknown))} chose nothing in these suites.")


def _check_files(save: Path | None, profile: Path | None) -> None:
    """Now, and not after minutes of measuring."""
    try:
        if profile:
            profile.write_text("")
        if save and save.exists():
            report.read_saved(save)
        elif save:
            save.write_text("{}")
    except (OSError, ValueError) as error:
        raise click.ClickException(f"{error}.") from None


def _run(name: str, seconds: float) -> tuple[list[Row], bool]:
    """Return the rows that a suite gave, and whether it ran to its end."""
    rows, started, finished = [], monotonic(), False
    try:
        for row in resolve_name(f"benchmarks.{_ALL[name]}")(seconds):
            rows.append(row)
            click.echo(row)
        finished = True
    except Exception:
        traceback.print_exc()
    click.echo(f"{name} took {monotonic() - started:.0f} s", err=True)
    gc.collect()
    return rows, finished


if __name__ == "__main__":
    main()
