"""`linbound config`, and the configuration for other subcommands."""

from contextlib import suppress
from pathlib import Path

import click

from linbound.config import Configuration, load
from linbound.config.errors import printable
from linbound.config.loading import LOCAL_FOLDER
from linbound.config.template import effective_settings, starter_files
from linbound.deployment import SCRIPTS, deployment_files


def current_configuration() -> Configuration:
    """Load what the running command's --config and --set ask for, or exit with the mistake."""
    options = click.get_current_context().find_root().params
    return load(options["path"], options["overrides"])


@click.group()
def config() -> None:
    """Check, show or create the settings."""


@config.command()
def check() -> None:
    """Check all that a start would, with no port bound and nothing created."""
    from linbound.daemon import Daemon  # Every other subcommand imports this module.

    configuration = current_configuration()
    warnings = Daemon.check(configuration)
    for warning in warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
    values = [value for _, section in configuration.settings for _, value in section]
    named = [value for value in values if isinstance(value, Path) and value.is_file()]
    files = ", ".join(map(printable, dict.fromkeys([*configuration.files, *named])))
    click.echo(f"The settings are valid. Files read: {files or 'none'}")


@config.command()
def show() -> None:
    """Print the settings in effect, and where they come from."""
    click.echo(effective_settings(current_configuration()))


@config.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=LOCAL_FOLDER)
@click.option(
    "--systemd",
    is_flag=True,
    help="Also write the systemd units, certbot's hook and a wrapper for this command.",
)
def init(folder: Path, systemd: bool) -> None:
    """Write commented ini files into FOLDER (default: etc).

    A file that is already there is kept as it is.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in (starter_files() | (deployment_files() if systemd else {})).items():
            outcome = "Kept the existing"
            with suppress(FileExistsError), (folder / name).open("x", encoding="utf-8") as file:
                file.write(text)
                if name in SCRIPTS:
                    (folder / name).chmod(0o755)
                outcome = "Wrote"
            click.echo(f"{outcome} {printable(folder / name)}")
    except OSError as error:
        raise click.ClickException(f"{printable(folder)}: {error.strerror}") from None
