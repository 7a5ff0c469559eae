"""Writes the message reference from the declarations of requests and events."""

import ast
import re
import sys
from inspect import cleandoc, getsource
from itertools import groupby, pairwise
from pathlib import Path
from types import NoneType
from typing import Any, get_args, get_origin

from linbound.net.drops import DropReason
from linbound.wire.envelope import Message
from linbound.wire.event import Event
from linbound.wire.fields import CheckedByHandler
from linbound.wire.request import ALWAYS, Field, Request
from tools.declarations import declared_events, declared_requests

TARGET = Path(__file__).parent.parent / "docs" / "message-reference.md"

_PREAMBLE = """\
# Message reference

Every request that a client can make, and every event that the server sends.
[The protocol](protocol.md) explains how they travel, and in which order.
`python -m tools.generate` writes this page from the declarations in `linbound/wire/`.

Fields are listed in the order of the content. An optional field may be empty, or left out at the
end. Pages count from 0, and truth values are 0 and 1. A quoted field is that fixed word; ignore an
event whose word you do not know. Fields in parentheses repeat to the end of the content, and such
an event never gains fields. A field of one line must not be all spaces, nor hold control
characters, line breaks or bidirectional overrides.

Words in capitals are [statuses](protocol.md#answers-and-statuses). Besides the refusals given, any
request can get INVALID for a wrong state or a bad field, BUSY for haste, and SERVER_FAULT. The
Hello comes before there is a connection, and is described under
[connecting](protocol.md#connecting).
"""

_DROPS = """\
## Reasons for a drop

A [trace](protocol.md#debugging) names one of these for whatever the server discards. The
[web server](carriers.md#limits) and the other services list their own on their pages.
"""


def source() -> str:
    """The text of the page."""
    parts = [_PREAMBLE, _index()]
    for title, kinds in ("requests", declared_requests()), ("events", declared_events()):
        ordered: list[Any] = sorted(kinds, key=lambda each: (each.__module__, each.code))
        for module, members in groupby(ordered, lambda each: each.__module__):
            subject = module.rpartition(".")[2].removesuffix("_events")
            parts += [f"## {subject.capitalize()}: {title}\n", _prose(sys.modules[module])]
            parts += map(_entry, members)
    return "\n".join([*parts, _drop_reasons()])


def _drop_reasons() -> str:
    (declaration,) = ast.parse(getsource(DropReason)).body
    rows = ""
    for pair in pairwise(ast.iter_child_nodes(declaration)):
        match pair:
            case ast.Assign([ast.Name(name)]), ast.Expr(ast.Constant(str(docstring))):
                rows += f"| `{DropReason[name]}` | {docstring} |\n"
    return f"{_DROPS}\n| reason | what happened |\n|---|---|\n{rows}"


def _index() -> str:
    requests = {each.code: _link(each.__name__) for each in declared_requests()}
    events: dict[int, list[str]] = {}
    for each in declared_events():
        events.setdefault(each.code, []).append(_link(each.__name__))
    rows = "".join(
        f"| {code:d} | {requests.get(code, '')} | {', '.join(events.get(code, []))} |\n"
        for code in sorted({*requests, *events})
    )
    return f"## By code\n\n| code | request | events |\n|---|---|---|\n{rows}"


def _entry(kind: type[Request[Any]] | type[Event]) -> str:
    facts = _request_facts(kind) if issubclass(kind, Request) else _event_facts(kind)
    lines = "".join(f"- {name}: {text}\n" for name, text in facts.items() if text)
    return f"### {kind.__name__}\n\n{_prose(kind)}\n- Code: {kind.code:d}\n{lines}"


def _request_facts(kind: type[Request[Any]]) -> dict[str, str]:
    states = ", ".join(f"`{state.name.lower()}`" for state in sorted(kind.states))
    fields = map(_field, kind.content_fields, kind.__annotations__.values())
    answers = (" or " if kind.sends_rows else ", or ").join(map(_answer, kind.answers))
    refusals = {
        "Anyone but the room's owner gets FORBIDDEN.": kind.owner_only,
        f"It gets INVALID unless its response ID is the ID of {_link('YourTurn')}.": kind.ends_turn,
    }
    return {
        "States": "any" if kind.states == ALWAYS else states,
        "Fields": "; ".join(fields),
        "Answer": f"rows of {answers}, then DONE" if kind.sends_rows else answers,
        "Refusal": " ".join(sentence for sentence, applies in refusals.items() if applies),
    }


def _field(field: Field, annotation: Any) -> str:
    if field.repeats:
        return f"(`{field.name}`)"
    notes = [field.parse.__doc__ or ""] if field.parse else []
    if not field.required and CheckedByHandler not in get_args(annotation):
        notes.append(f"by default `{field.default}`" if _can_be_sent(field) else "optional")
    return ", ".join([f"`{field.name}`", *notes])


def _can_be_sent(field: Field) -> bool:
    """Whether a field's default is a value, and not only a sign that it was left out."""
    try:
        return (field.parse or str)(str(field.default)) != ""
    except ValueError:
        return False


def _answer(kind: Any) -> str:
    if kind is Message:
        return "as described above"
    if kind is NoneType:
        return "DONE"
    if issubclass(kind, Event):
        return _link(kind.__name__)
    return f"DONE with {', '.join(map(_quoted, kind._fields))}"


def _event_facts(kind: type[Event]) -> dict[str, str]:
    fields = [_quoted(f'"{kind.tag}"')] if kind.tag else []
    for name, annotation in kind.content_fields.items():
        if get_origin(annotation) is tuple:
            group = getattr(get_args(annotation)[0], "_fields", [name])
            fields.append(f"({', '.join(map(_quoted, group))})")
        else:
            fields.append(_quoted(name))
    return {"Fields": ", ".join(fields)}


def _prose(documented: object) -> str:
    """A docstring, with a link for each message that it names."""
    names = {each.__name__ for each in [*declared_requests(), *declared_events()]}
    text = cleandoc(documented.__doc__ or "")
    return re.sub(r"`(\w+)`", lambda it: _link(it[1]) if it[1] in names else it[0], text) + "\n"


def _link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


def _quoted(name: str) -> str:
    return f"`{name.replace('_', ' ')}`"
