"""All that a hook's author needs. A `linbound.hooks` entry point names a subclass of `Hook`."""

from typing import Literal, NamedTuple

NameKind = Literal["player", "guild", "room"]


class Name(NamedTuple):
    """A name that someone asks for, as it would be shown."""

    kind: NameKind
    text: str


class Login(NamedTuple):
    login: str
    guest: bool


class Chat(NamedTuple):
    """The scope is `server`, `channel`, `room`, `team`, `guild` or `whisper`."""

    login: str
    scope: str
    text: str


class Result(NamedTuple):
    """A match that has been stored. With no winner it is a draw.

    The ID opens the replay, so a match in a room with a password has neither an ID nor a `url`.
    """

    game: str
    title: str
    map: str
    mode: str
    winners: list[str]
    others: list[str]
    computers: list[str]
    private: bool
    match_id: str
    url: str


class Report(NamedTuple):
    """The chat that a report quotes is left out, since it may have been private."""

    number: int
    reporter: str
    reported: str
    reason: str


class Tournament(NamedTuple):
    """The kind is `created`, `started`, `decided` (one pairing), `finished` or `cancelled`."""

    kind: str
    number: int
    name: str
    game: str
    round: int
    players: list[str]
    winner: str
    sentence: str
    url: str


class Hook:
    """Override the methods that you need. One instance is made, in a process of its own.

    The checks are called in order on one thread, and the other methods on another. A check
    returns None to allow, or a sentence that tells the player why not.
    """

    def check_name(self, name: Name) -> str | None:
        return None

    def check_chat(self, chat: Chat) -> str | None:
        return None

    def on_login(self, login: Login) -> None:
        """Someone has logged in."""

    def on_chat(self, chat: Chat) -> None:
        """A line has been delivered. Whispers are not told."""

    def on_result(self, result: Result) -> None:
        """A match has ended."""

    def on_report(self, report: Report) -> None:
        """A player has reported another."""

    def on_tournament(self, news: Tournament) -> None:
        """A tournament has moved on."""
