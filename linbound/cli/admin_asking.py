"""How `linbound admin` reads its arguments, and gets a command carried out."""

import re
import time
from contextlib import suppress
from datetime import date, datetime, timedelta
from math import ceil
from pathlib import Path

import click

from linbound.cli.config import current_configuration
from linbound.config.errors import printable
from linbound.ops.admin.control import NotRunning, Row, ask
from linbound.wire.codes import Refusal

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "y": 365 * 86400}

_REACH_PLAYERS = frozenset(
    {"reset-password", "role", "delete", "kick", "impose", "lift", "program"}
)


class DaemonStopped(click.ClickException):
    """With the status that systemctl gives for a service that is not running."""

    exit_code = 3

    def __init__(self, folder: Path) -> None:
        super().__init__(f"No daemon is running in {printable(folder)}.")


def ask_daemon(command: str, **arguments: object) -> list[Row]:
    """Carry out a command that needs a running daemon."""
    folder = current_configuration().settings.daemon.state_dir
    try:
        return ask(folder, command, arguments)
    except NotRunning:
        raise DaemonStopped(folder) from None


def ask_store(command: str, **arguments: object) -> list[Row]:
    """Carry out a command in the daemon if it is running, and otherwise on its database."""
    try:
        return ask_daemon(command, **arguments)
    except DaemonStopped:
        from linbound.ops.admin import stopped  # It takes longer to import than a command to run.

    settings = current_configuration().settings.daemon
    if current_configuration().settings.cluster.url and command in _REACH_PLAYERS:
        raise click.ClickException(
            "This world is stopped, and could not tell the others. Use one that is running."
        )
    click.echo(f"The daemon is stopped; using {printable(settings.state_dir)}.", err=True)
    public = current_configuration().settings.web.public_url
    secure_url = str(public) if public and public.scheme == "https" else ""
    return stopped.perform(settings.database, settings.state_dir, secure_url, command, arguments)


def make_database_for(login: str, password: str) -> None:
    """Make a new server's database, unless its first account would be refused."""
    from linbound.ops.admin import stopped
    from linbound.store.identity.names import prepare_name
    from linbound.store.identity.passwords import prepare_password

    try:
        prepare_name(login)
        prepare_password(password)
    except Refusal as refusal:
        raise click.ClickException(refusal.sentence) from None
    settings = current_configuration().settings.daemon
    stopped.make_first_database(settings.database, settings.state_dir)


def duration(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    """The seconds in an option such as `30m` or `7d`."""
    if text is None:
        return None
    if found := re.fullmatch(r"([1-9][0-9]{0,9}) ?([smhdwy])", text.strip()):
        return int(found[1]) * _UNITS[found[2]]
    raise click.BadParameter("write a number and s, m, h, d, w or y, such as 30m or 7d.")


def seconds_until(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> int | None:
    """The seconds from now to a local time, or to the end of a day."""
    if text is None:
        return None
    try:
        end = datetime.fromisoformat(text := text.strip())
        with suppress(ValueError):
            date.fromisoformat(text)
            end += timedelta(days=1)
        seconds = ceil(end.timestamp() - time.time())
    except (ValueError, OverflowError):
        raise click.BadParameter(
            "write a date such as 2030-06-21, or '2030-06-21 19:00'."
        ) from None
    if seconds <= 0:
        raise click.BadParameter("that time has passed.")
    return seconds
