"""`linbound admin tournament`."""

import click

from linbound.cli.admin_asking import ask_daemon, duration
from linbound.cli.admin_output import json_option, print_done, print_record, print_table, wants_json
from linbound.ops.admin.control import Row
from linbound.wire.codes import DEFAULT_GAME
from linbound.wire.tournament_events import Format, Stage

_NUMBERS = click.IntRange(1, 2**31 - 1)
_number = click.argument("number", type=_NUMBERS)

_ENTRY_COLUMNS = "seed", "login", "rating", "checked_in"
_TABLE_COLUMNS = "place", "login", "seed", "wins", "draws", "losses", "points", "removed"
_PAIRING_COLUMNS = "number", "round", "first", "second", "state", "winner", "decided_by", "room"


@click.group()
def tournament() -> None:
    """Run a knockout or a round robin. The daemon must be running."""


@tournament.command()
@click.argument("name")
@click.option("--game", default=DEFAULT_GAME, show_default=True, help="The game's id.")
@click.option(
    "--format",
    type=click.Choice([each.value for each in Format]),
    default=Format.KNOCKOUT.value,
    show_default=True,
    help="Who meets whom.",
)
@click.option(
    "--no-show",
    metavar="TIME",
    default="3m",
    show_default=True,
    callback=duration,
    help="How long called players have to be ready.",
)
@click.option("--set", "options", metavar="NAME=VALUE", multiple=True, help="A game's option.")
def create(name: str, game: str, format: str, no_show: int, options: tuple[str, ...]) -> None:
    """Open a tournament for entries, and print its links."""
    terms = [name, game, format, str(no_show), ",".join(options)]
    [made] = ask_daemon("create-tournament", terms=terms)
    print_record(ask_daemon("tournament", **made)[0])


@tournament.command("list")
@click.option("--limit", type=click.IntRange(1), default=40, show_default=True, help="How many.")
def list_tournaments(limit: int) -> None:
    """List those that are not over, and then the others, newest first."""
    print_table(ask_daemon("tournaments", limit=limit), "There are no tournaments.")


@tournament.command()
@_number
def show(number: int) -> None:
    """Show a tournament with its entrants and pairings."""
    info, *rows = ask_daemon("tournament", number=number)
    entrants, pairings = rows[: info["entrants"]], rows[info["entrants"] :]
    if wants_json():
        print_record(info | {"entrants": entrants, "pairings": pairings})
        return
    print_record(info)
    click.echo()
    if info["stage"] == Stage.OPEN or not pairings:
        print_table(_only(entrants, _ENTRY_COLUMNS), "Nobody has entered.")
        return
    entrants.sort(key=lambda each: each["place"])
    print_table(
        _only([each | {"place": each["place"] or None} for each in entrants], _TABLE_COLUMNS), ""
    )
    click.echo()
    print_table(_only(pairings, _PAIRING_COLUMNS), "")


@tournament.command()
@_number
@click.argument("logins", metavar="LOGIN...", nargs=-1, required=True)
def enter(number: int, logins: tuple[str, ...]) -> None:
    """Enter players and check them in, or undo their removal."""
    ask_daemon("enter-tournament", number=number, logins=logins)
    print_done(f"Checked in: {', '.join(logins)}.")


@tournament.command()
@_number
@click.argument("login")
def remove(number: int, login: str) -> None:
    """Remove an entrant, who loses any pairings that are left."""
    ask_daemon("remove-entrant", number=number, login=login)
    print_done(f"{login} is out of tournament {number}.")


@tournament.command()
@_number
@click.option("--everyone", is_flag=True, help="Include those who have not checked in.")
def start(number: int, everyone: bool) -> None:
    """Seed those who have checked in, and call the first round."""
    ask_daemon("start-tournament", number=number, everyone=everyone)
    count = ask_daemon("tournament", number=number)[0]["entrants"]
    print_done(f"Tournament {number} has begun, with {count} entrants.", entrants=count)


@tournament.command()
@_number
@click.argument("pairing", type=_NUMBERS)
@click.argument("winner", default="")
@click.option("--draw", is_flag=True, help="Call it a draw, in a round robin.")
@click.option("--again", is_flag=True, help="Have it played again.")
@click.option("--undo", is_flag=True, help="Void later matches that depend on the old result.")
def result(number: int, pairing: int, winner: str, draw: bool, again: bool, undo: bool) -> None:
    """Set or correct the result of a PAIRING, which `show` numbers."""
    if bool(winner) + draw + again != 1:
        raise click.UsageError("Give one of WINNER, --draw and --again.")
    kind = "win" if winner else "draw" if draw else "again"
    ask_daemon("set-result", order=[str(number), str(pairing), kind, winner, str(int(undo))])
    outcome = {"win": f"is won by {winner}", "draw": "is drawn", "again": "will be played again"}
    print_done(f"Pairing {pairing} {outcome[kind]}.")


@tournament.command()
@_number
def cancel(number: int) -> None:
    """End a tournament with no winner, and call off its matches."""
    ask_daemon("cancel-tournament", number=number)
    print_done(f"Cancelled tournament {number}.")


for _command in tournament.commands.values():
    json_option(_command)


def _only(rows: list[Row], columns: tuple[str, ...]) -> list[Row]:
    return [{name: row[name] for name in columns} for row in rows]
