"""Rewrites the browser's copy of the protocol's codes and events from their declarations."""

import json
import re
from collections.abc import Callable
from dis import get_instructions
from enum import Enum
from importlib import import_module
from inspect import isfunction
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, get_args, get_origin

from linbound import wire
from linbound.lobby import handlers  # noqa: F401 - declares the requests
from linbound.lobby.connection import Connection
from linbound.lobby.requests import REQUESTS
from linbound.wire.codes import PROTOCOL_VERSION, CloseReason, Code, Scope, Status
from linbound.wire.event import EVENT_TYPES, Event

TARGET = Path(__file__).parent.parent / "linbound" / "web" / "static" / "wire" / "events.js"

_ENUMS: list[type[Enum]] = [Code, Status, Scope, CloseReason]
_SCALARS = {str: "string", int: "number", float: "number", bool: "boolean"}
_PREAMBLE = """\
// Written by `python -m tools.write_events` from the server's declarations. Do not edit.

/**
 * How a field is read: as a scalar, as a list that takes up the rest, or as a group.
 * @typedef {"string" | "number" | "boolean" | [Shape] | {[name: string]: Shape}} Shape
 */
"""


def declared_events() -> list[type[Event]]:
    """Every event of every module in `wire`, by name."""
    for module in iter_modules(wire.__path__, f"{wire.__name__}."):
        import_module(module.name)
    ours = [each for each in EVENT_TYPES.values() if each.__module__.startswith(wire.__name__)]
    return sorted(ours, key=lambda each: each.__name__)


def list_requests() -> list[Code]:
    """The requests that are answered with rows, and then a status."""
    return sorted(each.code for each in REQUESTS.values() if _sends_rows(each.handler, set()))


def _sends_rows(function: Callable[..., Any], seen: set[object]) -> bool:
    """Whether it names `send_row`, or names a global function that does."""
    seen.add(function)
    if Connection.send_row.__name__ in function.__code__.co_names:
        return True
    # `co_names` also holds attributes, which may be spelt like a handler of the same module.
    names = [each.argval for each in get_instructions(function) if each.opname == "LOAD_GLOBAL"]
    return any(
        isfunction(named) and named not in seen and _sends_rows(named, seen)
        for named in map(function.__globals__.get, names)
    )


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
    lists = "".join(f"  Code.{code.name},\n" for code in list_requests())
    return "\n".join(
        [
            _PREAMBLE,
            f"export const PROTOCOL_VERSION = {json.dumps(PROTOCOL_VERSION)};\n",
            *[_constants(each) for each in _ENUMS],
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


def _constants(kind: type[Enum]) -> str:
    lines = "".join(
        f"  {name}: {json.dumps(member.value)},\n" for name, member in kind.__members__.items()
    )
    return f"export const {kind.__name__} = Object.freeze({{\n{lines}}});\n"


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


if __name__ == "__main__":
    TARGET.write_text(source())
