"""The settings in matrix.ini."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from linbound.config import values
from linbound.config.section import Section

_SERVER = r"(?:[A-Za-z0-9.-]+|\[[0-9A-Fa-f:.]+\])(?::\d{1,5})?"
USER_ID = re.compile(rf"@[!-9;-~]+:{_SERVER}")
ANYONE = "*"


def homeserver_url(text: str) -> str:
    """Return the URL without its last slash, or raise ValueError."""
    # The message leaves the value out, in case a token was pasted with it.
    if not re.fullmatch(rf"https?://{_SERVER}(/[\w./~-]*)?", text, re.ASCII | re.IGNORECASE):
        raise ValueError("must be a URL such as https://matrix.example.org, with no user or query")
    return text.rstrip("/")


def _user_or_server(term: str) -> str:
    if term != ANYONE and not USER_ID.fullmatch(term) and not re.fullmatch(_SERVER, term):
        raise ValueError(f"{term!r} is not like @ann:example.org, example.org or {ANYONE}")
    return term


_Homeserver = Annotated[str, AfterValidator(lambda text: text and homeserver_url(text))]
_Allow = Annotated[tuple[str, ...], values.listed(_user_or_server), values.joined()]


class MatrixSettings(Section):
    """The bot that keeps turn-based games in Matrix rooms."""

    file = "matrix.ini"

    enabled: bool = Field(default=False, description="Whether to run the bot.")
    homeserver: _Homeserver = Field(
        default="", description="The URL of the bot's homeserver, such as `https://example.org`."
    )
    access_token_file: values.OptionalFile = Field(
        default=None,
        description="The file with the bot's access token, which `linbound matrix login` writes. "
        "By default it is `matrix-token` in `state_dir`.",
    )
    allow: _Allow = Field(
        default=(),
        description="The users and servers that may invite the bot or have it make a room, or `*` "
        "for anyone. Empty means the users of its own homeserver.",
    )

    def admits(self, user: str, bot: str) -> bool:
        """Whether a user may bring the bot into a room."""
        allowed = {term.lower() for term in self.allow or [bot.partition(":")[2]]}
        return not allowed.isdisjoint([ANYONE, user.lower(), user.partition(":")[2].lower()])
