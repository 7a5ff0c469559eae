"""What players ask for, whether as an action event or as a typed message."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from linbound.game import Action, Arguments, Game, Refused
from linbound.game.rules import defines
from linbound.game.table import fits, read_action, read_words, usage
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
# Before version 1.13 of the specification, a reply began by quoting what it answers.
_REPLY_FALLBACK = re.compile(r"(?:>.*\n)*")


@dataclass(frozen=True, slots=True)
class ChatCommand:
    """Sent in the room `origin`. An action has `fields`; a typed command has `words` instead."""

    sender: str
    origin: str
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
        named = self.words and "=" not in self.words[0]
        return self.words[0].lower() if self.words and named else self.fields.get("game")

    def action(self, game: Game) -> Action:
        """Return the action that one of a game's verbs means, or raise Refused."""
        verb = game_verb(self.verb)
        expected = game.verbs[verb]
        given = self.fields if self.words is None else read_words(self.words, expected)
        try:
            return read_action(game, self.sender, verb, given)
        except Refused:
            raise Refused(f"Type {usage(spelling(verb), expected)}") from None

    def options(self, declared: Arguments) -> dict[str, str]:
        """Return the options that `start` chooses, or raise Refused."""
        given = self.fields.get("options", {})
        if self.words is not None:
            words = [word.partition("=") for word in self.words[self.game_name is not None :]]
            given = {}
            for name, _, value in words:
                name = next((each for each in declared if each.lower() == name.lower()), name)
                given |= read_words([value], {name: declared.get(name)})
        if isinstance(given, dict) and all(
            name in declared and fits(value, declared[name]) for name, value in given.items()
        ):
            return given
        raise Refused(f"The options are: {_options_of(declared) or 'none'}")


def parse(room_id: str, event: RoomEvent) -> ChatCommand | None:
    """Return the command in an event, if there is one."""
    content, relation = event.content, event.content.get("m.relates_to")
    relation = relation if isinstance(relation, dict) else {}
    # An edit is no new turn, and the turn that was taken stands.
    if event.state_key is not None or relation.get("rel_type") == "m.replace":
        return None
    if event.type == ACTION:
        verb, game_room = content.get("verb"), content.get("game_room_id", room_id)
        if isinstance(verb, str) and isinstance(game_room, str):
            return ChatCommand(event.sender, room_id, verb, game_room, content)
    elif event.type == MESSAGE and content.get("msgtype") == "m.text":
        body = content.get("body")
        if isinstance(body, str) and "m.in_reply_to" in relation:
            body = _REPLY_FALLBACK.sub("", body, count=1)
        if isinstance(body, str) and len(body) <= _MAX_TYPED and body.lstrip().startswith(PREFIX):
            verb, *words = body.split()
            game_room = words.pop() if words and words[-1].startswith("!") else room_id
            return ChatCommand(event.sender, room_id, verb[1:].lower(), game_room, {}, tuple(words))
    return None


def spelling(verb: str) -> str:
    """How a game's verb is typed: with the prefix twice if the bot has a verb of that name."""
    return PREFIX * (2 if verb in OWN_VERBS else 1) + verb


def game_verb(verb: str) -> str:
    """The game's verb that a command's verb stands for."""
    bare = verb.removeprefix(PREFIX)
    return bare if bare in OWN_VERBS else verb


def verbs_of(game: Game) -> str:
    """How each of a game's verbs is typed."""
    return ", ".join(usage(spelling(verb), arguments) for verb, arguments in game.verbs.items())


def help_text(game: Game, installed: Mapping[str, Game], room_id: str) -> str:
    """Every command that works in a room."""
    lines = [
        f"{game.title}: {verbs_of(game)}",
        *(f"{PREFIX}{verb}: {meaning}" for verb, meaning in OWN_VERBS.items()),
        f"{PREFIX}start and {PREFIX}new may name a game: {', '.join(sorted(installed))}",
    ]
    if game.seats and game.options:
        lines.append(
            f"The first to be seated may add to {PREFIX}start: {_options_of(game.options)}"
        )
    if defines(game, "private"):
        lines.append("This game has secrets. I invite each player to a direct room, to play there.")
    else:
        lines.append(
            f"To act unseen, invite me to a private room and end each command with {room_id}"
        )
    return "\n".join(lines)


def _options_of(declared: Arguments) -> str:
    return " ".join(
        usage(name, {name: choices}).replace(" ", "=", 1) for name, choices in declared.items()
    )
