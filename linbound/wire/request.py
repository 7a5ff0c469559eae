"""Turns a class's annotated fields into a request, for the server and its clients alike."""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple, Self, dataclass_transform, get_args, get_origin

from linbound.wire.codes import Refusal, Status
from linbound.wire.envelope import SEPARATOR
from linbound.wire.fields import Secret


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

REQUESTS: dict[int, type["Request"]] = {}


class Field(NamedTuple):
    """One field of a request's content. One that `repeats` takes any number of values."""

    name: str
    parse: Callable[[str], Any] | None
    default: Any
    secret: bool
    repeats: bool

    @property
    def required(self) -> bool:
        return self.default is MISSING


@dataclass_transform()
class Request:
    """Something that a client may ask. Its annotated fields are the content, in order.

    A field is checked by the parser in its `Annotated` type. One with a default may be empty or
    left out, and a lone tuple takes every field unchecked.
    """

    code: ClassVar[int]
    states: ClassVar[frozenset[State]]
    owner_only: ClassVar[bool]
    content_fields: ClassVar[tuple[Field, ...]]

    def __init_subclass__(
        cls, code: int, states: frozenset[State] = LOGGED_IN, owner_only: bool = False
    ) -> None:
        if code in REQUESTS:
            raise TypeError(f"{cls.__name__} and {REQUESTS[code].__name__} share the code {code}")
        cls.code, cls.states, cls.owner_only = int(code), states, owner_only
        declared = fields(dataclass(cls, repr=False))  # type: ignore[call-overload]
        cls.content_fields = tuple(_field(each.name, each.type, each.default) for each in declared)
        REQUESTS[cls.code] = cls

    @classmethod
    def read(cls, content: bytes) -> Self:
        """Return the request, or raise a Refusal that names the field at fault."""
        declared = cls.content_fields
        if not declared:
            return cls()
        try:
            values: list[Any] = content.decode().split(SEPARATOR)
        except UnicodeDecodeError:
            raise Refusal(Status.INVALID, "The content is not UTF-8.") from None
        if declared[0].repeats:
            return cls(*[tuple(filter(None, values))])
        if len(values) != len(declared):
            missing = declared[len(values) :]
            if missing and missing[0].required:
                name = missing[0].name
                raise Refusal(Status.INVALID, f"The {name} is missing; 0x03 separates fields.")
            values = values[: len(declared)] + [""] * len(missing)
        for index, field in enumerate(declared):
            if not values[index] and not field.required:
                values[index] = field.default
            elif field.parse is not None:
                try:
                    values[index] = field.parse(values[index])
                except ValueError as error:
                    raise Refusal(Status.INVALID, f"The {field.name} {error}.") from None
        return cls(*values)


def _field(name: str, annotation: Any, default: Any) -> Field:
    repeats = get_origin(annotation) is tuple
    notes = () if repeats else get_args(annotation)[1:]
    parse = next((note for note in notes if note is not Secret), None)
    return Field(name.replace("_", " "), parse, default, Secret in notes, repeats)
