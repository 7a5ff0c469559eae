"""`linbound matrix`: setting the bot up."""

import os
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from linbound.cli.config import current_configuration
from linbound.cli.passwords import read_password
from linbound.cli.running import run
from linbound.config.errors import printable
from linbound.matrix.credentials import homeserver_of, token_path, write_private
from linbound.matrix.homeserver import Homeserver, LoginResponse, MatrixError


@click.group()
def matrix() -> None:
    """Set up the bot that keeps games in Matrix rooms."""


@matrix.command()
@click.argument("user", required=False)
def login(user: str | None) -> None:
    """Log in to the bot's account USER, and write its token file.

    The password is asked for, or read from a pipe, and is not kept. A running daemon whose token
    was refused takes up the new one within a minute.
    """
    configuration = current_configuration()
    url = homeserver_of(configuration)
    path = token_path(configuration)
    require_writable(path)
    if not (user or sys.stdin.isatty()):
        raise click.UsageError("Name the bot's USER when the password comes from a pipe.")
    user = user or click.prompt("The bot's user name")
    password = ask_password(url, user)

    async def main(reactor: Any) -> LoginResponse:
        homeserver = Homeserver(reactor, url)
        try:
            return await homeserver.log_in(user.strip(), password, "linbound")
        finally:
            await homeserver.close()

    account = run(main, MatrixError)
    keep_secret(path, f"{account.access_token}\n")
    click.echo(printable(f"Logged in as {account.user_id}. The token is in {path}"))
    if not configuration.settings.matrix.enabled:
        click.echo("To run the bot, set enabled = yes in [matrix] and restart the daemon.")


def ask_password(url: str, user: str) -> str:
    """Ask without echo, after a warning if it would cross a network in the clear."""
    address = urlsplit(url)
    if address.scheme == "http" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
        click.echo(f"Warning: {url} is not HTTPS, so the password travels unencrypted.", err=True)
    return read_password(f"Password for {printable(user)}")


def require_writable(path: Path) -> None:
    """End the command now, rather than after a login whose token would be lost."""
    folder = next(filter(os.path.exists, path.absolute().parents))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise click.ClickException(printable(f"{path}: cannot write in {folder}"))


def keep_secret(path: Path, text: str) -> None:
    """Write a file for its owner's eyes, or end the command."""
    try:
        write_private(path, text)
    except OSError as error:
        raise click.ClickException(printable(f"{path}: {error.strerror}")) from None
