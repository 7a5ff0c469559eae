"""Turns a class's annotated fields into a request, for the server and its clients alike."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import MISSING, dataclass, fields
from enum import IntEnum
from typing import (
    Any,
    ClassVar,
    Generic,
    NamedTuple,
    Self,
    TypeVar,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
)

from linbound.wire.codes import Refusal, Status
from linbound.wire.envelope import SEPARATOR, MalformedDatagram, Message, join_fields
from linbound.wire.event import decode_event, read_value
from linbound.wire.fields import CheckedByHandler, Secret

A = TypeVar("A", covariant=True)


class SessionState(IntEnum):
    """Where a connection stands. Every state but the first is logged in."""

    ANONYMOUS = 0
    LOBBY = 1
    ROOM = 2
    MATCH = 3


ANONYMOUS = frozenset({SessionState.ANONYMOUS})
IN_LOBBY = frozenset({SessionState.LOBBY})
WAITING = frozenset({SessionState.ROOM})
PLAYING = frozenset({SessionState.MATCH})
SEATED = WAITING | PLAYING
LOGGED_IN = IN_LOBBY | SEATED
ALWAYS = ANONYMOUS | LOGGED_IN

REQUESTS: dict[int, type["Request[Any]"]] = {}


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
class Request(Generic[A]):
    """Something that a client may ask. Its annotated fields are the content, in order.

    A field is checked by the parser in its `Annotated` type. One with a default may be empty or
    left out, and a lone tuple takes every field unchecked. The type argument is the answer: an
    event, a list of events for rows and then DONE, a named tuple for DONE with those fields, None
    for a bare DONE, or a Message as it came. The docstring goes into the message reference.
    """

    code: ClassVar[int]
    states: ClassVar[frozenset[SessionState]]
    owner_only: ClassVar[bool]
    ends_turn: ClassVar[bool]
    content_fields: ClassVar[tuple[Field, ...]]
    sends_rows: ClassVar[bool]
    answers: ClassVar[tuple[type, ...]]

    def __init_subclass__(
        cls,
        code: int,
        states: frozenset[SessionState] = LOGGED_IN,
        owner_only: bool = False,
        ends_turn: bool = False,
    ) -> None:
        if code in REQUESTS:
            raise TypeError(f"{cls.__name__} and {REQUESTS[code].__name__} share the code {code}")
        if "__orig_bases__" not in vars(cls):
            raise TypeError(f"{cls.__name__} must declare its answer, as in Request[None]")
        declared = fields(dataclass(cls, repr=False))  # type: ignore[arg-type]
        cls.code, cls.states = int(code), states
        cls.owner_only, cls.ends_turn = owner_only, ends_turn
        (answer,) = get_args(vars(cls)["__orig_bases__"][0])
        cls.sends_rows = get_origin(answer) is list
        answer = get_args(answer)[0] if cls.sends_rows else answer
        cls.answers = get_args(answer) or (answer,)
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

    def content(self) -> bytes:
        """The inverse of `read`. A field that has its default is sent empty."""
        values: list[object] = []
        for field, value in zip(self.content_fields, vars(self).values(), strict=True):
            values += value if field.repeats else ["" if value == field.default else value]
        return join_fields(values)

    @classmethod
    def read_answer(cls, messages: Sequence[Message]) -> A:
        """Return what the rows, or the one final message, hold, or raise MalformedDatagram."""
        if cls.sends_rows:
            rows = map(decode_event, messages)
            return cast(A, [row for row in rows if isinstance(row, cls.answers)])
        (message,) = messages
        kind, answer = cls.answers[0], cast(Any, decode_event(message))
        if kind is Message:
            answer = message
        elif issubclass(kind, tuple) and message.code == Status.DONE and message.content:
            with suppress(ValueError, StopIteration):
                answer = read_value(kind, iter(message.fields))
        if not isinstance(answer, cls.answers):
            raise MalformedDatagram(f"a {message.code} that does not answer {cls.__name__}")
        return cast(A, answer)


def _field(name: str, annotation: Any, default: Any) -> Field:
    repeats = get_origin(annotation) is tuple
    notes = () if repeats else get_args(annotation)[1:]
    parse = next((note for note in notes if note not in (Secret, CheckedByHandler)), None)
    default = "" if CheckedByHandler in notes else default
    return Field(name.replace("_", " "), parse, default, Secret in notes, repeats)
