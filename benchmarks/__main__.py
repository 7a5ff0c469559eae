"""`python -m benchmarks [NAME]...` prints a Markdown table."""

import resource
from pkgutil import resolve_name

import click

from benchmarks.report import Row

SUITES = {
    "ping": "linbound_suite:ping",
    "relay": "linbound_suite:relay",
    "memory": "linbound_suite:memory",
    "encryption": "encryption_suite:encryption",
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
@click.option("--seconds", type=click.FloatRange(0.1, 20), default=4, help="The length of a run.")
def main(names: tuple[str, ...], seconds: float) -> None:
    """Run the named benchmarks, or all of them. Run nothing else meanwhile."""
    _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    click.echo(Row("work", "cost", "notes"))
    click.echo("|---|---|---|")
    for name in names or SUITES:
        for row in resolve_name(f"benchmarks.{SUITES[name]}")(seconds):
            click.echo(row)


main()
