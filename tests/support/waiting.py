"""Waiting for something that announces itself in no other way."""

from twisted.internet import reactor
from twisted.internet.task import deferLater


async def until(condition, seconds=20):
    """Let the real reactor run until something is true, and return it."""
    deadline = reactor.seconds() + seconds
    while not (outcome := condition()):
        if reactor.seconds() > deadline:
            raise AssertionError("it never happened")
        await deferLater(reactor, 0.005)
    return outcome
