"""The commands of `linbound admin` that let people in, and find and mark their accounts."""

import shlex

import click

from linbound.cli.admin_asking import ask_store, duration
from linbound.cli.admin_output import print_done, print_table, print_with_link
from linbound.cli.config import current_configuration
from linbound.config.errors import printable
from linbound.wire.requests.moderation import MAX_CODE_USES

_CODES_UNUSED = {
    "open": "Registration is open, so people can sign up without a code too.",
    "closed": "Registration is closed. Codes work once [community] registration is invitation.",
}


@click.command()
@click.option("--uses", type=click.IntRange(1, MAX_CODE_USES), default=1, help="For how many.")
@click.option("--for", "seconds", metavar="TIME", callback=duration, help="Default: 7d.")
def invite(uses: int, seconds: int | None) -> None:
    """Make a code that lets people register, with a link and a QR code that fill it in."""
    print_with_link(*ask_store("invite", seconds=seconds, uses=uses))
    if remark := _CODES_UNUSED.get(current_configuration().settings.community.registration):
        click.echo(remark, err=True)


@click.command()
def codes() -> None:
    """List the invitation codes that still work."""
    print_table(ask_store("codes"), "No invitation code works.")


@click.command()
@click.argument("code")
def revoke_code(code: str) -> None:
    """End an invitation code, given itself or its ID."""
    ask_store("revoke-code", code=code)
    print_done("That code no longer works.")


@click.command()
@click.argument("login")
@click.option("--for", "seconds", metavar="TIME", callback=duration, help="Default: 1d.")
def password_link(login: str, seconds: int | None) -> None:
    """Make a link on which a player sets a new password, once."""
    print_with_link(*ask_store("password-link", login=login, seconds=seconds))


@click.command()
@click.argument("search", default="")
@click.option("--after", metavar="LOGIN", default="", help="Go on from this account.")
@click.option(
    "--limit", type=click.IntRange(1, 10_000), default=50, show_default=True, help="How many."
)
def accounts(search: str, after: str, limit: int) -> None:
    """List accounts by name, or those whose login begins with SEARCH."""
    rows = ask_store("accounts", search=search, after=after, limit=limit + 1)
    print_table(
        rows[:limit], "No account is like that." if search or after else "There are no accounts."
    )
    if rows[limit:]:
        last = printable(shlex.quote(rows[limit - 1]["login"]))
        click.echo(f"There are more. For the next page, add --after={last}", err=True)


@click.command()
@click.argument("login")
@click.option("--on-boards", is_flag=True, help="Leave it on the leaderboards.")
@click.option("--undo", is_flag=True, help="Say that it is a person's after all.")
def program(login: str, on_boards: bool, undo: bool) -> None:
    """Mark an account as a program's, which takes it off the leaderboards."""
    ask_store("program", login=login, program=not undo, on_boards=on_boards)
    boards = "on" if on_boards or undo else "off"
    print_done(
        f"{login} is {'not ' if undo else ''}marked as a program, and is {boards} the boards."
    )


COMMANDS = invite, codes, revoke_code, password_link, accounts, program
