"""Runs a command's coroutine under the reactor."""

import signal
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

import click
from twisted.internet.defer import CancelledError, Deferred
from twisted.python.failure import Failure

from linbound.config.errors import printable
from linbound.net.dialing import Unreachable
from linbound.net.reactor_patches import use_steady_clock
from linbound.net.trust import Untrusted

T = TypeVar("T")

INTERRUPTED = 130


def run(main: Callable[[Any], Coroutine[Any, Any, T]], *explained: type[Exception]) -> T:
    """Return what `main(reactor)` does. Ctrl-C and SIGTERM cancel it, so that it can tidy up.

    The `explained` errors, and those of reaching a server, end the command with one line.
    """
    from twisted.internet import reactor as default_reactor  # Importing it installs it.

    reactor: Any = default_reactor
    outcomes: list[T | Failure] = []

    async def call_main() -> T:  # So that an error in making the coroutine is an outcome too.
        return await main(reactor)

    def begin() -> None:
        running = Deferred.fromCoroutine(call_main())
        running.addBoth(outcomes.append).addBoth(lambda _: reactor.stop())
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, lambda *_: reactor.callFromThread(running.cancel))

    use_steady_clock(reactor)
    reactor.callWhenRunning(begin)
    reactor.run()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.default_int_handler)
    if not outcomes:
        sys.exit(INTERRUPTED)
    outcome = outcomes[0]
    if isinstance(outcome, Failure):
        if outcome.check(CancelledError):
            sys.exit(INTERRUPTED)
        if outcome.check(Unreachable, Untrusted, *explained):
            raise click.ClickException(printable(outcome.getErrorMessage()))
        outcome.raiseException()
    return outcome
