"""Declares a request's code, fields, allowed states and handler in one place."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from inspect import Parameter, signature
from typing import Any, TypeVar, get_args

from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.envelope import SEPARATOR
from linbound.wire.fields import Secret

Handler = TypeVar("Handler", bound=Callable[..., Any])


class State(IntEnum):
    """Where a connection stands. Every state but the first is logged in."""

    ANONYMOUS = 0
    LOBBY = 1
    ROOM = 2
    MATCH = 3


ANONYMOUS = frozenset({State.ANONYMOUS})
IN_LOBBY = frozenset({State.LOBBY})
WAITING = frozenset({State.ROOM})
PLAYING = frozenset({State.MATCH})
SEATED = WAITING | PLAYING
LOGGED_IN = IN_LOBBY | SEATED
ALWAYS = ANONYMOUS | LOGGED_IN


@dataclass(frozen=True, slots=True)
class Field:
    """One field of a request's content."""

    name: str
    parse: Callable[[str], Any] | None
    default: Any
    secret: bool
    repeats: bool  # It takes the rest of the content: any number of values, or none.

    @property
    def required(self) -> bool:
        return self.default is Parameter.empty and not self.repeats


@dataclass(frozen=True, slots=True)
class Request:
    """Something that a client may ask."""

    code: Code
    states: frozenset[State]
    fields: tuple[Field, ...]
    handler: Callable[..., Any]
    takes_player: bool

    def read(self, content: bytes) -> list[Any]:
        """Return the handler's arguments, or raise a Refusal that names the field at fault."""
        if not self.fields:
            return []
        try:
            values: list[Any] = content.decode().split(SEPARATOR)
        except UnicodeDecodeError:
            raise Refusal(Status.INVALID, "The content is not UTF-8.") from None
        if self.fields[0].repeats:
            return [value for value in values if value]
        if len(values) != len(self.fields):
            missing = self.fields[len(values) :]
            if missing and missing[0].required:
                name = missing[0].name
                raise Refusal(Status.INVALID, f"The {name} is missing; 0x03 separates fields.")
            values = values[: len(self.fields)] + [""] * len(missing)
        for index, field in enumerate(self.fields):
            if not values[index] and not field.required:
                values[index] = field.default
            elif field.parse is not None:
                try:
                    values[index] = field.parse(values[index])
                except ValueError as error:
                    raise Refusal(Status.INVALID, f"The {field.name} {error}.") from None
        return values


REQUESTS: dict[int, Request] = {}


def request(code: Code, states: frozenset[State]) -> Callable[[Handler], Handler]:
    """Register `handler(lobby, who, *fields)`.

    `who` is the Connection if the request is allowed before login, and otherwise the Player.
    Each later parameter is a field, checked by the parser in its `Annotated` type; a lone
    `*values` takes every field, unchecked. A handler raises Refusal or replies; if it does
    neither, status 0 ends the request. A handler may be or return a coroutine; while that waits,
    so do the connection's later requests.
    """

    def register(handler: Handler) -> Handler:
        parameters = list(signature(handler).parameters.values())[2:]
        REQUESTS[int(code)] = Request(
            code,
            states,
            tuple(map(_field, parameters)),
            handler,
            takes_player=State.ANONYMOUS not in states,
        )
        return handler

    return register


def _field(parameter: Parameter) -> Field:
    notes = get_args(parameter.annotation)[1:]
    parse = next((note for note in notes if note is not Secret), None)
    name, repeats = parameter.name.replace("_", " "), parameter.kind is Parameter.VAR_POSITIONAL
    return Field(name, parse, parameter.default, Secret in notes, repeats)
