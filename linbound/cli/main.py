"""The `linbound` command: its shared options and its table of subcommands."""

from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, cast

import click

from linbound import __version__
from linbound.cli.summaries import docstring_of

# Each is imported only when asked for, so that none pays for the libraries of another.
SUBCOMMANDS = {
    "admin": "linbound.cli.admin:admin",
    "backup": "linbound.cli.backup:backup",
    "certificate": "linbound.cli.certificate:certificate",
    "config": "linbound.cli.config:config",
    "database": "linbound.cli.database:database",
    "game": "linbound.cli.game.commands:game",
    "load": "linbound.cli.load:load",
    "matrix": "linbound.cli.matrix:matrix",
    "play": "linbound.cli.play.command:play",
    "restore": "linbound.cli.backup:restore",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*SUBCOMMANDS, *_installed_commands()})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in SUBCOMMANDS:
            return cast(click.Command, resolve_name(SUBCOMMANDS[cmd_name]))
        if target := _installed_commands().get(cmd_name):
            try:
                return cast(click.Command, resolve_name(target))
            except Exception as error:  # One broken package must not spoil `--help`.
                click.echo(f"The command {cmd_name} cannot be loaded: {error!r}", err=True)
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        listed = click.Group()
        for name, target in (_installed_commands() | SUBCOMMANDS).items():
            if docstring := docstring_of(target):
                listed.add_command(click.Command(name, help=docstring))
            elif command := self.get_command(ctx, name):
                listed.add_command(command, name)
        listed.format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        """End the command with one line if it fails in a way that the host can mend."""
        # Imported here, because `--version` needs none of them.
        from linbound.config.errors import ConfigError, printable
        from linbound.ops.admin.control import CommandFailed
        from linbound.store.errors import StoreError

        try:
            return super().invoke(ctx)
        except (ConfigError, CommandFailed, StoreError) as error:
            raise click.ClickException(printable(error)) from None


@cache
def _installed_commands() -> dict[str, str]:
    from importlib.metadata import entry_points  # The built-in commands do without it.

    return {entry.name: entry.value for entry in entry_points(group="linbound.commands")}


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
