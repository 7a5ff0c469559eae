"""`linbound dungeon`: Dungeon Escape in a terminal."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import click
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from linbound.cli.matrix import ask_password, keep_secret, require_writable
from linbound.cli.running import run
from linbound.config.errors import printable
from linbound.config.matrix import USER_ID, homeserver_url
from linbound.dungeon.terminal.screen import play
from linbound.matrix.client import GameRoom, acting_as_bots, maker_of
from linbound.matrix.credentials import TOKEN
from linbound.matrix.homeserver import Homeserver, MatrixError, Unauthorized
from linbound.matrix.messages import plain_name

_MOST_MEMBERS_LISTED = 20


class CredentialsFile(BaseModel):
    """The file. The original client's has no homeserver and no bots."""

    model_config = ConfigDict(extra="allow")

    user_id: str
    access_token: str = Field(pattern=f"^{TOKEN.pattern}$", repr=False)
    homeserver: Annotated[str, AfterValidator(homeserver_url)] | None = None
    bots: dict[str, str] = Field(default_factory=dict)
    """Whom to believe, by room ID."""

    def save(self, path: Path) -> None:
        keep_secret(path, f"{self.model_dump_json(indent=2)}\n")


def _url(text: str) -> str:
    text = text.strip()
    try:
        return homeserver_url(text if "://" in text else f"https://{text}")
    except ValueError as error:
        raise click.BadParameter(f"The homeserver {error}.") from None


def _user_id(text: str) -> str:
    if not USER_ID.fullmatch(text.strip()):
        raise click.BadParameter("A user ID is like @games:example.org.")
    return text.strip()


def _room(text: str) -> str:
    if not text.startswith(("!", "#")):
        raise click.BadParameter("Give an ID (!...) or an alias (#...), in single quotes.")
    return text


@click.command()
@click.argument("credentials_file", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("room", type=_room)
@click.option("--homeserver", "url", type=_url, metavar="URL", help="Where to log in.")
@click.option("--bot", type=_user_id, metavar="USER_ID", help="The bot that runs the game.")
def dungeon(credentials_file: Path, room: str, url: str | None, bot: str | None) -> None:
    """Play Dungeon Escape in the Matrix room ROOM, an ID or an alias.

    You log in once; the token is kept in CREDENTIALS_FILE. Delete that to log in anew.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.ClickException("This game is played in a terminal.")
    path, known = credentials_file, _load(credentials_file)
    if known and known.homeserver and url not in (None, known.homeserver):
        raise click.ClickException(
            printable(f"{path} is for {known.homeserver}; name another file.")
        )
    address = (known and known.homeserver) or url or click.prompt("Homeserver", value_proc=_url)
    if known is None:
        require_writable(path)
        user = click.prompt("User name").strip()
        password = ask_password(address, user)

    async def main(reactor: Any) -> None:
        homeserver = Homeserver(reactor, address, known.access_token if known else "")
        try:
            if (credentials := known) is None:
                login = await homeserver.log_in(user, password, "linbound dungeon")
                credentials = CredentialsFile(**login.model_dump(), homeserver=address)
                credentials.save(path)
            room_id = await homeserver.join(room)
            believed = bot or credentials.bots.get(room_id)
            believed = believed or await _find_bot(homeserver, room_id, credentials)
            if (credentials.bots.get(room_id), credentials.homeserver) != (believed, address):
                credentials.bots[room_id], credentials.homeserver = believed, address
                credentials.save(path)
            game_room = GameRoom(reactor, homeserver, room_id, believed)
            await play(reactor, game_room, credentials.user_id, believed)
        except Unauthorized as error:
            raise Unauthorized(f"Delete {path} to log in again. {error}") from None
        finally:
            await homeserver.close()

    run(main, MatrixError)


def _load(path: Path) -> CredentialsFile | None:
    try:
        text = path.read_text("utf-8-sig", "replace")
        return CredentialsFile.model_validate_json(text) if text.strip() else None
    except FileNotFoundError:
        return None
    except OSError as error:
        cause = error.strerror
    except ValidationError:
        cause = "this is not a credentials file in UTF-8; name a new file to log in"
    raise click.ClickException(printable(f"{path}: {cause}"))


async def _find_bot(homeserver: Homeserver, room_id: str, credentials: CredentialsFile) -> str:
    """Sending a board proves nothing, so the bot is the room's maker or the player's choice."""
    state = await homeserver.state(room_id)
    names = {
        event.sender: plain_name(event.content.get("displayname"))
        for event in state
        if event.membership_of(event.sender) == "join" and event.sender != credentials.user_id
    }
    # Anyone can mark a room as made by a bot, so that must not outrank a familiar one.
    likely = names.keys() & {maker_of(state), *credentials.bots.values()}
    if len(likely) == 1:
        return likely.pop()
    if not names:
        raise click.ClickException("Nobody else is in this room. Invite the bot first.")
    return _choose_bot(names, names.keys() & await acting_as_bots(homeserver, room_id))


def _choose_bot(names: dict[str, str], acting: set[str]) -> str:
    """Ask, with the answer filled in if only one member acts as a bot."""
    listed = sorted(names, key=lambda member: (member not in acting, member))[:_MOST_MEMBERS_LISTED]
    click.echo("A bot runs the game. You are shown only its boards, so that nobody can fake one.")
    for number, member in enumerate(listed, 1):
        remark = "  <- acts as a game bot here" * (member in acting)
        click.echo(printable(f"{number:3}  {member}  {names[member]}{remark}"))
    if not acting:
        click.echo("Nobody has acted as a game bot here lately. Has it been invited?")
    elif len(acting) > 1:
        click.echo("More than one acts as a game bot. If in doubt, ask whoever invited you.")
    by_number = {str(number): member for number, member in enumerate(listed, 1)}

    def choose(text: str) -> str:
        if (choice := by_number.get(text.strip(), text.strip())) not in names:
            raise click.BadParameter("Give a number, or the user ID of a member.")
        return choice

    if len(acting) == 1:
        return _ask("Press Enter for the first, or type another's number:", choose, "1")
    return _ask("Type the bot's number:", choose, None)


def _ask(question: str, check: Callable[[str], str], default: str | None) -> str:
    """Prompt while the reactor has nothing to do. Its own Ctrl-C handler could not run."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return str(
            click.prompt(question, default, value_proc=check, prompt_suffix=" ", show_default=False)
        )
    finally:
        signal.signal(signal.SIGINT, handler)
