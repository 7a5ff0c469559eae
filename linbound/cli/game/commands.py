"""`linbound game`. Each command imports what it needs, so that `--help` is quick."""

from importlib.metadata import EntryPoint
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from linbound.game import Game

_USUAL_MATCHES = 100
_ENOUGH_EVENTS = 30_000


@click.group()
def game() -> None:
    """Write a game of your own, and see which are installed."""


@game.command()
@click.argument("name")
def new(name: str) -> None:
    """Write a package with a small working game, its test and its page.

    NAME is the game's ID and the name of its new folder, such as my-game.
    """
    from linbound.cli.game.scaffold import BadName, write_package

    try:
        files = write_package(name, Path())
    except BadName as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"Cannot write {error.filename}: {error.strerror}.") from None
    for path in files:
        click.echo(f"Wrote {path}")
    click.echo(f"\nTo play it:\n\n    cd {name}\n    linbound game dev")


@game.command("list")
def list_games() -> None:
    """List the installed games, and say why any did not load."""
    from linbound.cli.game.project import in_one_line
    from linbound.config.errors import printable
    from linbound.game import Game
    from linbound.game.installed import offered_games

    offers = list(offered_games())
    width = max((len(offer.id) for offer in offers), default=0)
    for offer in offers:
        if offer.game is None:
            about = f"NOT LOADED: {in_one_line(offer.error or Exception())}"
        elif isinstance(offer.game, Game):
            about = f"{offer.game.title}: {_features(offer.game)}"
        else:
            about = getattr(offer.game, "title", offer.game.__name__)
        click.echo(printable(f"{offer.id:{width}}  {about} [{offer.package}]"))


@game.command()
@click.argument("game_id", metavar="[ID]", required=False)
@click.option("--matches", type=click.IntRange(1), help="Default: 100, or fewer if they are long.")
@click.option("--seed", type=int, help="Play only the match that has this seed.")
@click.option(
    "--events",
    type=click.IntRange(1),
    default=20_000,
    show_default=True,
    help="How long a match may be.",
)
def check(game_id: str | None, matches: int | None, seed: int | None, events: int) -> None:
    """Play random matches, and name the seed of the first that goes wrong.

    ID is a game in this folder or an installed one. Default: the game in this folder.
    """
    from linbound.cli.game.project import in_full
    from linbound.config.errors import printable
    from linbound.game.check import CheckFailed, check_match, misspelt_members

    rules = _load(_find(game_id and game_id.lower()))
    trials, played = [], 0
    try:
        for each in range(matches or _USUAL_MATCHES) if seed is None else [seed]:
            trials.append(check_match(rules, each, events))
            played += trials[-1].events
            if not matches and played >= _ENOUGH_EVENTS:
                break
    except CheckFailed as failure:
        # Without a line of the author's to show, it would only repeat the sentence below.
        if failure.__cause__ and "\n" in (traceback := in_full(failure.__cause__)):
            click.echo(traceback, err=True)
        raise click.ClickException(printable(failure)) from None
    finished = sum(each.finished for each in trials)
    click.echo(f"{rules.title}: {_features(rules)}")
    click.echo(f"No faults in {played:,} events. Matches played out: {finished} of {len(trials)}.")
    if finished < len(trials):
        click.echo("Define `moves`, so that the check can find its way to the end.")
    for verb in sorted(set().union(*(each.out_of_turn for each in trials))):
        click.echo(f"Note: `update` took `{verb}` out of turn. If it should not, raise Refused.")
    for name, meant in misspelt_members(rules):
        click.echo(f"Note: linbound does not use `{name}`. Did you mean `{meant}`?")


@game.command()
@click.argument("game_id", metavar="[ID]", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=6570, show_default=True)
@click.option("--players", type=click.IntRange(1, 12), help="Default: two, if the game allows.")
def dev(game_id: str | None, port: int, players: int | None) -> None:
    """Serve the game in this folder, with all seats in one page, and reload on save.

    ID is needed only if the folder has several games. Nothing is installed, and nothing is kept.
    """
    from linbound.cli.game.project import Project, ProjectError
    from linbound.cli.game.reloader import serve_until_stopped

    try:
        entry = Project.read(Path.cwd()).entry(game_id and game_id.lower())
    except ProjectError as error:
        raise click.ClickException(str(error)) from None
    serve_until_stopped(Path.cwd(), port, [entry.name.lower(), str(players or 0)])


def _find(game_id: str | None) -> EntryPoint:
    from linbound.cli.game.project import Project, ProjectError
    from linbound.config.errors import printable
    from linbound.plugins import GAMES, find_plugins

    try:
        project = Project.read(Path.cwd())
        entry = project.entry(game_id)
    except ProjectError as error:
        if game_id is None:
            raise click.ClickException(str(error)) from None
    else:
        project.make_importable()
        return entry
    for entry in find_plugins(GAMES):
        if entry.name.lower() == game_id:
            return entry
    raise click.ClickException(
        f"No game called {printable(game_id)} is in this folder or in `linbound game list`."
    )


def _load(entry: EntryPoint) -> "Game":
    from linbound.cli.game.project import in_one_line
    from linbound.game import Game
    from linbound.game.installed import load_game

    try:
        rules = load_game(entry)
    except (Exception, SystemExit) as error:
        raise click.ClickException(f"{entry.name} does not load: {in_one_line(error)}") from None
    if not isinstance(rules, Game):
        raise click.ClickException(f"{entry.name} is a RoomGame. Only a Game can be checked.")
    return rules


def _features(rules: "Game") -> str:
    from linbound.game.rules import defines

    seats = rules.seats
    if seats is None:
        players = "open to any who join"
    elif len(seats) > 1 and seats.step > 1:
        players = f"{' or '.join(map(str, seats))} players"
    elif len(seats) > 1:
        players = f"{seats[0]} to {seats[-1]} players"
    else:
        players = f"{seats[0]} players" if seats[0] > 1 else "1 player"
    features = {
        players: True,
        "real time": rules.tick_seconds,
        "rated": defines(rules, "places"),
        "computer players": defines(rules, "moves"),
        "own page": rules.page,
    }
    return ", ".join(feature for feature, has in features.items() if has)
