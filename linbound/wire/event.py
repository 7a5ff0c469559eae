"""Turns a class's annotated fields into a server message, and back."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, ClassVar, dataclass_transform, get_args, get_origin

from linbound.wire.envelope import (
    SERVER,
    MalformedDatagram,
    Message,
    encode_payload,
    join_fields,
)

_BYTES_PER_ROW = 702  # A multiple of three, so that rows decode alone or joined.
_HEADER_FIELDS = ("sender", "recipient")

EVENT_TYPES: dict[tuple[int, str | None], type["Event"]] = {}


@dataclass_transform()
class Event:
    """A message from the server, whose annotated fields are its content, in order.

    Fields named `sender` and `recipient` travel in the message's header. A last field that is a
    tuple takes up the rest of the content, in groups if its items are named tuples. Events that
    share a code are told apart by `tag`, a fixed first field. With `optional`, the fields that
    have defaults are left off the end while they hold them.
    """

    code: ClassVar[int]
    tag: ClassVar[str | None]
    defaults: ClassVar[list[object]]
    content_fields: ClassVar[dict[str, Any]]
    header_fields: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, code: int, tag: str | None = None, optional: bool = False) -> None:
        if other := EVENT_TYPES.get((code, tag)):
            raise TypeError(f"{cls.__name__} and {other.__name__} share the code {code}")
        kinds = {field.name: field.type for field in fields(dataclass(cls))}  # type: ignore[arg-type]
        cls.code = code
        cls.tag = tag
        cls.header_fields = tuple(name for name in _HEADER_FIELDS if kinds.pop(name, None))
        cls.content_fields = kinds
        cls.defaults = [getattr(cls, name) for name in kinds if optional and hasattr(cls, name)]
        EVENT_TYPES[code, tag] = cls

    def values(self) -> list[object]:
        """The fields of the content, with groups laid end to end."""
        values: list[object] = [] if self.tag is None else [self.tag]
        for name in self.content_fields:
            value = getattr(self, name)
            if not isinstance(value, tuple):
                values.append(value)
            elif value and isinstance(value[0], tuple):
                values += [part for group in value for part in group]
            else:
                values += value
        for default in reversed(self.defaults):
            if values[-1] != default:
                break
            values.pop()
        return values

    def encode(self) -> bytes:
        """The payload, which any number of receivers can share."""
        header = {name: getattr(self, name).encode() for name in self.header_fields}
        return encode_payload(
            self.code,
            join_fields(self.values()),
            header.get("sender", SERVER),
            header.get("recipient", b""),
        )


def base64_pieces(data: bytes) -> Iterator[str]:
    """Binary data as text, in pieces that each fit a row."""
    for at in range(0, len(data), _BYTES_PER_ROW):
        yield b64encode(data[at : at + _BYTES_PER_ROW]).decode()


def decode_event(message: Message) -> Event | None:
    """Return the event that a message holds, or None if its code is unknown."""
    try:
        texts = message.fields
        kind = EVENT_TYPES.get((message.code, texts[0])) or EVENT_TYPES.get((message.code, None))
        if kind is None:
            return None
        texts = texts if kind.tag is None else texts[1:]
        given = list(kind.content_fields.items())
        if kind.defaults:
            del given[max(len(texts), len(given) - len(kind.defaults)) :]
        remaining = iter(texts)
        return kind(
            **{name: getattr(message, name).decode() for name in kind.header_fields},
            **{name: read_value(annotation, remaining) for name, annotation in given},
        )
    except (ValueError, StopIteration) as error:
        raise MalformedDatagram(f"a {message.code} with missing or unreadable fields") from error


def read_value(annotation: Any, texts: Iterator[str]) -> Any:
    """Take a value of this type from a message's fields."""
    if annotation is bool:
        return next(texts) == "1"
    if get_origin(annotation) is tuple:
        rest = list(texts)
        item = get_args(annotation)[0]
        count = 0 if rest == [""] else len(rest) // len(getattr(item, "_fields", [item]))
        texts = iter(rest)
        return tuple([read_value(item, texts) for _ in range(count)])
    if issubclass(annotation, tuple):
        return annotation(
            *[read_value(part, texts) for part in annotation.__annotations__.values()]
        )
    return annotation(next(texts))
