"""What a target is."""

from collections.abc import Callable
from contextlib import contextmanager
from typing import NamedTuple

from twisted.logger import globalLogPublisher

NEXT = b"\n--\n"
"""Separates the datagrams, reads or events of an input that holds several."""


class Target(NamedTuple):
    """`run` must take any bytes without raising. `seeds` are well-formed inputs."""

    function: Callable[[bytes], None]
    seeds: tuple[bytes, ...]

    def run(self, data):
        with _raising_logged_failures():
            self.function(data)


TARGETS: dict[str, Target] = {}


def target(*seeds):
    """Register a function under its name. A seed is bytes, text, or a list to join with NEXT."""

    def register(function):
        TARGETS[function.__name__] = Target(function, tuple(map(_as_bytes, seeds)))
        return function

    return register


def text_of(data):
    """As Python reads a command line."""
    return data.decode(errors="surrogateescape")


def _as_bytes(seed):
    if isinstance(seed, list):
        return NEXT.join(map(_as_bytes, seed))
    return seed.encode() if isinstance(seed, str) else seed


@contextmanager
def _raising_logged_failures():
    """The daemon logs a fault and carries on, which would hide it."""
    events = []
    globalLogPublisher.addObserver(observer := events.append)
    try:
        yield
    finally:
        globalLogPublisher.removeObserver(observer)
    for event in events:
        if failure := event.get("log_failure"):
            failure.raiseException()
