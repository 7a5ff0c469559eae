"""Loads what installed packages offer through entry points."""

from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from twisted.logger import Logger

GAMES = "linbound.games"
HOOKS = "linbound.hooks"
SERVICES = "linbound.services"

T = TypeVar("T")

_log = Logger(namespace="linbound")


def find_plugins(*groups: str) -> list[EntryPoint]:
    """The entry points of these groups: linbound's own first, and then by package and name."""
    entries = [entry for group in groups for entry in entry_points(group=group)]
    return sorted(
        entries,
        key=lambda entry: (
            not entry.module.startswith("linbound."),
            entry.module.split(".")[:-1],
            entry.name,
        ),
    )


def load_plugins(group: str, make: Callable[[str, Any], T | None]) -> dict[str, T]:
    """Return what `make(name, loaded)` gives for each entry point of a group, unless it is None.

    A plugin that raises is named in the log and left out, so that it cannot stop the others.
    """
    plugins = {}
    for entry in find_plugins(group):
        name = entry.name.lower()
        try:
            if (plugin := make(name, entry.load())) is not None:
                plugins[name] = plugin
        except Exception:
            kind = "game" if group == GAMES else "service"
            _log.failure("The {kind} {name} cannot be loaded", kind=kind, name=entry.name)
    return plugins
