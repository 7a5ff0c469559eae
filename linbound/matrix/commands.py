"""What players ask for, whether as an action event or as a typed message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from linbound.game import Arguments, Game, Refused
from linbound.matrix.events import ACTION, MESSAGE, RoomEvent

PREFIX = "!"
OWN_VERBS = {
    "start": "begin a game here, or join the one that is running",
    "join": "the same",
    "quit": "leave the game",
    "board": "show the board",
    "new": "make a room for a game, where nobody can forge the board",
    "help": "show this",
}
_MAX_TYPED = 1000


@dataclass(frozen=True, slots=True)
class Command:
    """An action has `fields`; a typed command has `words` instead."""

    sender: str
    verb: str
    game_room: str
    fields: Mapping[str, Any]
    words: tuple[str, ...] | None = None

    @property
    def typed(self) -> bool:
        return self.words is not None

    @property
    def game_name(self) -> object:
        """The game that one of the bot's own verbs asks for, or None."""
        return self.words[0].lower() if self.words else self.fields.get("game")

    def arguments(self, expected: Arguments) -> dict[str, str]:
        """Return the arguments by name, or raise Refused."""
        given = self.fields
        if self.words is not None:
            words = list(self.words)
            if expected and words[len(expected) :]:  # The last argument takes the rest.
                words[len(expected) - 1 :] = [" ".join(words[len(expected) - 1 :])]
            given = {
                name: _as_spelt(word, expected[name] or ())
                for name, word in zip(expected, words, strict=False)
            }
        for name, choices in expected.items():
            value = given.get(name)
            if not isinstance(value, str) or (choices is not None and value not in choices):
                raise Refused(f"Type {usage(self.verb, expected)}")
        return {name: given[name] for name in expected}


def _as_spelt(word: str, choices: Sequence[str]) -> str:
    return next((choice for choice in choices if choice.lower() == word.lower()), word)


def parse(room_id: str, event: RoomEvent) -> Command | None:
    """Return the command in an event, if there is one."""
    content = event.content
    if event.state_key is not None:
        return None
    if event.type == ACTION:
        verb, game_room = content.get("verb"), content.get("game_room_id", room_id)
        if isinstance(verb, str) and isinstance(game_room, str):
            return Command(event.sender, verb, game_room, content)
    elif event.type == MESSAGE and content.get("msgtype") == "m.text":
        body = content.get("body")
        if isinstance(body, str) and len(body) <= _MAX_TYPED and body.lstrip().startswith(PREFIX):
            verb, *words = body.split()
            game_room = words.pop() if words and words[-1].startswith("!") else room_id
            return Command(event.sender, verb[1:].lower(), game_room, {}, tuple(words))
    return None


def usage(verb: str, arguments: Arguments) -> str:
    """How a verb is typed."""
    words = ("|".join(choices) if choices else name.upper() for name, choices in arguments.items())
    return " ".join([PREFIX + verb, *words])


def help_text(game: Game, installed: Mapping[str, Game], room_id: str) -> str:
    """Every command that works in a room."""
    verbs = ", ".join(usage(*each) for each in game.verbs.items())
    return "\n".join(
        [
            f"{game.title}: {verbs}",
            *(f"{PREFIX}{verb}: {meaning}" for verb, meaning in OWN_VERBS.items()),
            f"{PREFIX}start and {PREFIX}new may name a game: {', '.join(sorted(installed))}",
            f"To act unseen, invite me to a private room and end each command with {room_id}",
        ]
    )
