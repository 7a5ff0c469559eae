"""The `linbound` command: its shared options and its table of subcommands."""

from pathlib import Path
from pkgutil import resolve_name

import click

from linbound import __version__

# Each is imported only when asked for, so that none pays for the libraries of another.
SUBCOMMANDS = {
    "admin": "linbound.cli.admin:admin",
    "backup": "linbound.cli.backup:backup",
    "certificate": "linbound.cli.certificate:certificate",
    "config": "linbound.cli.config:config",
    "database": "linbound.cli.database:database",
    "demo": "linbound.battle.terminal.demo:demo",
    "dungeon": "linbound.dungeon.terminal.command:dungeon",
    "load": "linbound.cli.load:load",
    "matrix": "linbound.cli.matrix:matrix",
    "netgame": "linbound.netgame.terminal.command:netgame",
    "replay": "linbound.battle.terminal.replay:replay",
    "restore": "linbound.cli.backup:restore",
    "winter": "linbound.winter.terminal.command:winter",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(SUBCOMMANDS[cmd_name]) if cmd_name in SUBCOMMANDS else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--config",
    "path",
    type=click.Path(path_type=Path, readable=False),
    help="An ini file or a folder of them. Default: ./etc, else /etc/linbound.",
)
@click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="SECTION.KEY=VALUE",
    help="Override one setting. May be repeated.",
)
@click.version_option(__version__, prog_name="linbound", message="%(prog)s %(version)s")
def main(path: Path | None, overrides: tuple[str, ...]) -> None:
    """Tools for the linbound game daemon, which itself starts with `twistd -n linbound`."""
