"""The protocol's requests and events, for the programs that write files from them."""

from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from linbound import wire
from linbound.wire.event import EVENT_TYPES, Event
from linbound.wire.request import REQUESTS, Request

for _module in walk_packages(wire.__path__, f"{wire.__name__}."):
    import_module(_module.name)


def declared_events() -> list[type[Event]]:
    """Every event of every module in `wire`, by name."""
    return sorted(filter(_is_ours, EVENT_TYPES.values()), key=lambda each: each.__name__)


def declared_requests() -> list[type[Request[Any]]]:
    """Every request of every module in `wire`, by code."""
    return sorted(filter(_is_ours, REQUESTS.values()), key=lambda each: each.code)


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith(wire.__name__)
