"""Writes the Python client's reference from its signatures and docstrings."""

import dataclasses
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from linbound import client
from linbound.client.game_view import GameView
from linbound.client.session import ClientSession

TARGET = Path(__file__).parent.parent / "docs" / "client-reference.md"

_PREAMBLE = """\
# Client reference

This is all that [`linbound.client`](client.md) offers. The classes that are returned are in
[the message reference](message-reference.md). `python -m tools.generate` writes this page.
"""
_FUNCTIONS: list[Callable[..., object]] = [client.connect, client.discover, client.play_match]
_VIEWS = [client.RoomView, client.MatchView, GameView, client.RoomListView, client.Replay]


def source() -> str:
    """The text of the page."""
    parts = [_PREAMBLE, "## Functions\n", "".join(_entry(f.__name__, f) for f in _FUNCTIONS)]
    for kind in client.Client.__mro__:
        if issubclass(kind, ClientSession):
            subject = kind.__module__.rpartition(".")[2].capitalize()
            parts += [f"## {subject}\n", f"{inspect.getdoc(kind)}\n", _members(kind)]
    for view in _VIEWS:
        fields = [
            f"- `{each.name}: {_plain(inspect.formatannotation(each.type))}`\n"
            for each in dataclasses.fields(view)
            if each.name in inspect.get_annotations(view) and not each.name.startswith("_")
        ]
        parts += [f"## {view.__name__}\n", f"{inspect.getdoc(view)}\n"]
        parts.append("".join(fields) + _members(view))
    return "\n".join(parts)


def _members(kind: type) -> str:
    return "".join(
        _entry(name, member)
        for name, member in sorted(vars(kind).items())
        if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, property))
    )


def _entry(name: str, member: Callable[..., object] | property) -> str:
    usage = name if isinstance(member, property) else name + _plain(str(_signature(member)))
    if inspect.iscoroutinefunction(member):
        usage = f"await {usage}"
    return f"- `{usage}`" + "".join(f" {word}" for word in (member.__doc__ or "").split()) + "\n"


def _signature(function: Callable[..., object]) -> inspect.Signature:
    """The parameters without their types, and what is returned."""
    signature = inspect.signature(function)
    if request := vars(function).get("request"):
        (answer,) = get_args(request.__orig_bases__[0])
        signature = inspect.signature(request).replace(return_annotation=answer)
    parameters = [each for each in signature.parameters.values() if each.name != "self"]
    return signature.replace(parameters=[p.replace(annotation=p.empty) for p in parameters])


def _plain(text: str) -> str:
    """A signature without module names, and with each enum member as a program would write it."""
    text = re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", text)
    text = re.sub(r"-> '(\w+)'", r"-> \1", text)
    return re.sub(r"\b(?:[a-z_]+\.)+(?=[A-Z])| -> None(Type)?$", "", text)
