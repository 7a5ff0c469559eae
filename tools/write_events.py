"""Writes the browser's events.js from the declarations of requests and events."""

import json
import re
from enum import Enum
from pathlib import Path
from typing import Any, get_args, get_origin

from linbound.wire.codes import PROTOCOL_VERSION, CloseReason, Code, Scope, Status
from linbound.wire.event import Event
from tools.declarations import declared_events, declared_requests

TARGET = Path(__file__).parent.parent / "linbound" / "web" / "static" / "wire" / "events.js"

_ENUMS: list[type[Enum]] = [Status, Scope, CloseReason]
_SCALARS = {str: "string", int: "number", float: "number", bool: "boolean"}
_PREAMBLE = """\
// Written by `python -m tools.generate` from the server's declarations. Do not edit.

/**
 * How a field is read: as a scalar, as a list that takes up the rest, or as a group.
 * @typedef {"string" | "number" | "boolean" | [Shape] | {[name: string]: Shape}} Shape
 */
"""


def list_requests() -> list[int]:
    """The codes of the requests that are answered with rows, and then a status."""
    return [each.code for each in declared_requests() if each.sends_rows]


def code_names() -> dict[str, int]:
    """The names in `Code`, and for any other code the name of its declaration in capitals."""
    names = {name: code.value for name, code in Code.__members__.items()}
    kinds: list[Any] = [*declared_requests(), *declared_events()]
    for kind in kinds:
        if kind.code not in names.values():
            name = re.sub(r"\B([A-Z])", r"_\1", kind.__name__).upper()
            if names.setdefault(name, kind.code) != kind.code:
                raise ValueError(f"{kind.__name__} would be a second Code.{name}")
    return names


def source() -> str:
    """The text of the JavaScript module."""
    events = declared_events()
    groups: dict[str, Any] = {}
    typedefs = [
        _typedef(
            each,
            {"event": json.dumps(each.__name__)}
            | dict.fromkeys(each.header_fields, "string")
            | {name: _type(kind, groups) for name, kind in each.content_fields.items()},
        )
        for each in events
    ]
    typedefs += [
        _typedef(group, {name: _type(kind, {}) for name, kind in group.__annotations__.items()})
        for group in groups.values()
    ]
    union = "".join(f" *   | {each.__name__}\n" for each in events)
    layouts = "".join(map(_layout, events))
    codes = code_names()
    lists = "".join(f"  Code.{name},\n" for name in codes if codes[name] in list_requests())
    return "\n".join(
        [
            _PREAMBLE,
            f"export const PROTOCOL_VERSION = {json.dumps(PROTOCOL_VERSION)};\n",
            _constants("Code", codes),
            *[_constants(each.__name__, {it.name: it.value for it in each}) for each in _ENUMS],
            "/** @type {Set<number>} The requests that get rows, and then a status. */\n"
            f"export const LISTS = new Set([\n{lists}]);\n",
            *typedefs,
            f"/**\n * @typedef {{(\n{union} * )}} ServerEvent\n */\n",
            "/**\n * By code, or by code and fixed first field: name, header fields, content.\n"
            " * @type {Record<string, [string, ('sender' | 'recipient')[], Shape]>}\n */\n"
            f"export const LAYOUTS = {{\n{layouts}}};\n",
        ]
    )


def as_decoded(value: Any) -> Any:
    """Events, or a list of them, as the browser's decoder gives them."""
    if isinstance(value, Event):
        return {"event": type(value).__name__, **as_decoded(vars(value))}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {_camel(name): as_decoded(part) for name, part in value.items()}
    return list(map(as_decoded, value)) if isinstance(value, list | tuple) else value


def _camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def _constants(title: str, values: dict[str, Any]) -> str:
    lines = "".join(f"  {name}: {json.dumps(value)},\n" for name, value in values.items())
    return f"export const {title} = Object.freeze({{\n{lines}}});\n"


def _typedef(kind: type, properties: dict[str, str]) -> str:
    summary = (kind.__doc__ or "").partition("\n")[0]
    lines = "".join(f" * @property {{{js}}} {_camel(name)}\n" for name, js in properties.items())
    return f"/**\n * {summary}\n * @typedef {{object}} {kind.__name__}\n{lines} */\n"


def _type(annotation: Any, groups: dict[str, Any]) -> str:
    if get_origin(annotation) is tuple:
        return f"{_type(get_args(annotation)[0], groups)}[]"
    if issubclass(annotation, tuple):
        groups[annotation.__name__] = annotation
        return str(annotation.__name__)
    return _SCALARS[annotation]


def _shape(annotation: Any) -> object:
    if get_origin(annotation) is tuple:
        return [_shape(get_args(annotation)[0])]
    if issubclass(annotation, tuple):
        return _group(annotation.__annotations__)
    return _SCALARS[annotation]


def _group(fields: dict[str, Any]) -> object:
    return {_camel(name): _shape(kind) for name, kind in fields.items()}


def _layout(event: type[Event]) -> str:
    key = f"{event.code:d}" if event.tag is None else f"{event.code:d} {event.tag}"
    layout = [event.__name__, event.header_fields, _group(event.content_fields)]
    return f"  {json.dumps(key)}: {json.dumps(layout)},\n"
