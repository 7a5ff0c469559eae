"""`python -m benchmarks [NAME]...` prints a Markdown table."""

import gc
import resource
import traceback
from pathlib import Path
from pkgutil import resolve_name
from time import monotonic

import click

from benchmarks import profiling, report, targets
from benchmarks.options import OPTIONS
from benchmarks.report import Row
from linbound.cli.numbers import NumberRange

_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

SUITES = {
    "ping": "linbound_suite:ping",
    "relay": "linbound_suite:relay",
    "memory": "linbound_suite:memory",
    "capacity": "scale_suite:capacity",
    "results": "scale_suite:results",
    "growth": "scale_suite:growth",
    "logins": "logins_suite:logins",
    "requests": "requests_suite:requests",
    "encryption": "encryption_suite:encryption",
    "cluster": "cluster_suite:cluster",
    "web": "web_suite:web",
    "operations": "operations_suite:operations",
    "browser": "browser_suite:browser",
    "battle": "battle_suite:battle",
    "progress": "progress_suite:progress",
    "netgame": "netgame_suite:netgame",
    "winter": "winter_suite:winter",
    "matrix": "matrix_suite:matrix",
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SUITES))
@click.option("--seconds", type=NumberRange(0.1, 20), default=4, help="The length of a run.")
@click.option("--only", default="", metavar="WORD,...", help="Run a part of each suite; see below.")
@click.option("--save", type=_FILE, help="Merge each suite's rows into this JSON file.")
@click.option("--profile", type=_FILE, help="Write the daemon's sampled stacks to this file.")
def main(
    names: tuple[str, ...], seconds: float, only: str, save: Path | None, profile: Path | None
) -> None:
    """Run the named benchmarks, or all of them. Run nothing else meanwhile.

    \b
    Each word of --only narrows one choice and leaves the others whole:
      carriers  udp dtls tls websocket
      servers   linbound colyseus python-socketio enet
      relay     saturated light lobby
      cluster   room traffic
      logins    ticket password
      capacity  4000 (a tenth of the players)
      requests  1x 10x 100x, and accounts chat friends guilds moderation progress rooms matches

    \b
    One figure in ten seconds:
      relay --only linbound,udp,saturated --seconds 2
    """
    if save and (only or profile):
        raise click.UsageError("--save is for whole suites, without --only or --profile.")
    _check_files(save, profile)
    OPTIONS.only, OPTIONS.profile = frozenset(only.lower().replace(",", " ").split()), profile
    _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    click.echo(Row("work", "cost", "notes"))
    click.echo("|---|---|---|")
    failed = [name for name in names or SUITES if not _run(name, seconds, save)]
    if profile:
        click.echo("\n".join(profiling.summary(profile)), err=True)
    if failed:
        raise click.ClickException(f"Failed: {', '.join(failed)}.")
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


def _run(name: str, seconds: float, save: Path | None) -> bool:
    """Tell whether a suite ran to its end. One that fails keeps no figures, old or new."""
    rows, started, finished = [], monotonic(), False
    try:
        for row in resolve_name(f"benchmarks.{SUITES[name]}")(seconds):
            rows.append(row)
            click.echo(targets.annotated(row))
        finished = True
    except Exception:
        traceback.print_exc()
    if save:
        report.save(save, name, rows if finished else [])
    click.echo(f"{name} took {monotonic() - started:.0f} s", err=True)
    gc.collect()
    return finished


if __name__ == "__main__":
    main()
