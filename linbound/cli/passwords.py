"""Reading a password from a person or a pipe."""

import sys

import click


def read_password(prompt: str = "Password", confirm: bool = False) -> str:
    """Ask without echo at a terminal, or else take the first line of standard input."""
    if sys.stdin.isatty():
        return str(click.prompt(prompt, hide_input=True, confirmation_prompt=confirm, err=True))
    try:
        return sys.stdin.buffer.readline(4096).decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise click.ClickException("The password on standard input is not UTF-8.") from None
