"""`linbound admin`: running a server from the host's shell."""

import time
from contextlib import suppress

import click

from linbound.cli import admin_members
from linbound.cli.admin_asking import (
    ask_daemon,
    ask_store,
    duration,
    make_database_for,
    seconds_until,
)
from linbound.cli.admin_output import json_option, print_done, print_record, print_table, wants_json
from linbound.cli.admin_tournaments import tournament
from linbound.cli.config import current_configuration
from linbound.cli.passwords import read_password
from linbound.config.errors import printable
from linbound.ops.admin.control import CommandFailed, NotRunning, ask
from linbound.ops.admin.folder import as_owner_of
from linbound.wire.community_events import Role

_ROLES = click.Choice([role.value for role in Role])
_NUMBERS = click.IntRange(1, 2**31 - 1)
_POLL_SECONDS = 0.5
_SHUTDOWN_SECONDS = 120

_target = click.argument("target")
_address = click.option("--address", is_flag=True, help="TARGET is an IP address or a CIDR block.")
_term = click.option(
    "--for", "seconds", metavar="TIME", callback=duration, help="Such as 30m or 7d; else for good."
)


class _Admin(click.Group):
    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        super().add_command(json_option(cmd), name)


@click.group(cls=_Admin)
@json_option
def admin() -> None:
    """Look after the daemon, its players and their accounts.

    Only status, who, rooms, kick, drain and a passing announcement need the daemon to be running.
    """


for _command in *admin_members.COMMANDS, tournament:
    admin.add_command(_command)


@admin.command()
def status() -> None:
    """Show how the daemon is doing."""
    print_record(*ask_daemon("status"))


@admin.command()
@click.argument("search", default="")
@click.option("--room", type=click.IntRange(1), help="Only those in this room.")
def who(search: str, room: int | None) -> None:
    """List those online, or those whose login holds SEARCH."""
    nobody = "Nobody like that is online." if search or room else "Nobody is online."
    print_table(ask_daemon("who", search=search, room=room or 0), nobody)


@admin.command()
def rooms() -> None:
    """List the rooms."""
    print_table(ask_daemon("rooms"), "There are no rooms.")


@admin.command()
@click.argument("login")
@click.option("--role", type=_ROLES, default="player", help="Its role.")
@click.option("--create-database", is_flag=True, help="Make the database, before the first start.")
def add_user(login: str, role: str, create_database: bool) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    password = read_password(confirm=True)
    if create_database:
        make_database_for(login, password)
    ask_store("add-user", login=login, password=password, role=role)
    print_done(f"Added the {role} {login}.")


@admin.command()
@click.argument("login")
def reset_password(login: str) -> None:
    """Set an account's password, and log it out everywhere."""
    ask_store("reset-password", login=login, password=read_password(confirm=True))
    print_done(f"{login} has a new password.")


@admin.command()
@click.argument("login")
@click.argument("role", type=_ROLES)
def role(login: str, role: str) -> None:
    """Give an account a role."""
    ask_store("role", login=login, role=role)
    print_done(f"{login} now has the role {role}.")


@admin.command()
@click.argument("login")
def export(login: str) -> None:
    """Print all that is stored about an account, as JSON."""
    click.echo("".join(row["piece"] for row in ask_store("export", login=login)))


@admin.command()
@click.argument("login")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(login: str, yes: bool) -> None:
    """Delete an account for good."""
    if not yes:
        click.confirm(f"Delete {printable(login)} and all its progress?", abort=True, err=True)
    ask_store("delete", login=login)
    print_done(f"Deleted {login}.")


@admin.command()
@_target
@click.argument("reason")
@_address
def kick(target: str, reason: str, address: bool) -> None:
    """Disconnect a player, who may come back."""
    ask_daemon("kick", target=target, address=address, reason=reason)
    print_done(f"{target} is not connected now.")


def _add_measure(measure: str, participle: str, summary: str) -> None:
    @admin.command(measure, help=summary)
    @_target
    @click.argument("reason")
    @_term
    @click.option("--shorten", is_flag=True, help=f"Replace a {measure} that would last longer.")
    @_address
    def impose(target: str, **terms: object) -> None:
        ask_store("impose", measure=measure, target=target, **terms)
        print_done(f"{target} is {participle}{'' if terms['seconds'] else ' for good'}.")

    @admin.command(f"un{measure}", help=f"Undo a {measure}.")
    @_target
    @click.argument("reason", default="")
    @_address
    def lift(target: str, **terms: object) -> None:
        ask_store("lift", measure=measure, target=target, **terms)
        print_done(f"{target} is no longer {participle}.")


_add_measure("ban", "banned", "Keep a player off the server. They are told the REASON.")
_add_measure("mute", "muted", "Keep a player from chatting. They are told the REASON.")


@admin.command()
def bans() -> None:
    """List the bans and mutes in force."""
    print_table(ask_store("bans"), "Nobody is banned or muted.")


@admin.command()
@_target
@_address
def addresses(target: str, address: bool) -> None:
    """List the accounts seen at any of a player's addresses."""
    print_table(ask_store("addresses", target=target, address=address), "No login is on record.")


@admin.command()
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="How many.")
def audit(limit: int) -> None:
    """List what moderators, admins and the host have done, newest first."""
    print_table(ask_store("audit", limit=limit), "The audit log is empty.")


@admin.command()
@click.argument("number", type=_NUMBERS, required=False)
def reports(number: int | None) -> None:
    """List players' open reports, or show one with its chat."""
    if number is None:
        print_table(ask_store("reports"), "No report is open.")
        return
    [report] = ask_store("report", number=number)
    if wants_json():
        print_record(report)
        return
    chat = report.pop("chat")
    print_record(report)
    click.echo()
    print_table(chat, "It quotes no chat.")


@admin.command()
@click.argument("number", type=_NUMBERS)
@click.argument("note", default="")
def close_report(number: int, note: str) -> None:
    """Mark a report as dealt with."""
    ask_store("close-report", number=number, note=note)
    print_done(f"Closed report {number}.")


@admin.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--for", "seconds", metavar="TIME", callback=duration, help="Such as 3d.")
@click.option("--until", metavar="DATE", callback=seconds_until, help="Such as 2030-06-21.")
def announce(words: tuple[str, ...], seconds: int | None, until: int | None) -> None:
    """Send a notice to everyone who is online.

    With --for or --until, it is also shown once to each who logs in until then.
    """
    if seconds and until:
        raise click.UsageError("Give --for or --until, not both.")
    if seconds or until:
        [made] = ask_store("announce-for", text=" ".join(words), seconds=seconds or until)
        print_done(f"Announced, as number {made['number']}.", **made)
    else:
        ask_daemon("announce", text=" ".join(words))
        print_done("Announced.")


@admin.command()
def announcements() -> None:
    """List the announcements that last."""
    print_table(ask_store("announcements"), "No announcement lasts.")


@admin.command()
@click.argument("number", type=_NUMBERS)
def withdraw(number: int) -> None:
    """End an announcement early."""
    ask_store("withdraw", number=number)
    print_done(f"Withdrew announcement {number}.")


@admin.command()
@click.option("--wait", is_flag=True, help="Return only when the daemon has stopped.")
@click.option(
    "--deadline",
    "seconds",
    metavar="TIME",
    callback=duration,
    help="Such as 10m. Matches that are still under way then are saved.",
)
@click.option("--cancel", is_flag=True, help="Call a drain off.")
def drain(wait: bool, seconds: int | None, cancel: bool) -> None:
    """Start no more matches, and exit after the last."""
    if cancel:
        if wait or seconds:
            raise click.UsageError("--cancel takes no other option.")
        ask_daemon("cancel-drain")
        print_done("The drain is called off.")
        return
    pid = ask_daemon("status")[0]["pid"]
    [left] = ask_daemon("drain", seconds=seconds)
    print_done(f"Draining. Matches under way: {left['matches']}.", **left)
    if wait:
        _wait_for_exit(pid)


def _wait_for_exit(pid: int) -> None:
    from linbound.ops.admin.folder import locked

    folder = current_configuration().settings.daemon.state_dir
    with suppress(NotRunning, CommandFailed):
        while (status := ask(folder, "status", {})[0])["draining"]:
            time.sleep(_POLL_SECONDS)
        if status["pid"] == pid:
            raise click.ClickException("The drain was called off.")
        return  # A supervisor has started another.
    # The socket closes first, and the lock is let go last.
    deadline = time.monotonic() + _SHUTDOWN_SECONDS
    while time.monotonic() < deadline:
        with suppress(CommandFailed), as_owner_of(folder), locked(folder, _POLL_SECONDS):
            return
        with suppress(NotRunning, CommandFailed):
            if not ask(folder, "status", {})[0]["draining"]:
                return
    raise click.ClickException("The daemon has not finished stopping; see its log.")
