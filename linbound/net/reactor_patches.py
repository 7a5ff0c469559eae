"""The only place where Twisted is changed from outside.

A reactor schedules by its own `seconds`, and has no public way to be given another clock. A
subclass would do, but `twistd` installs its reactor before a plugin runs. So these functions
replace that method on the instance, and tests check that Twisted's timers still follow it.
"""

import time
from collections.abc import Callable
from typing import Any

from twisted.internet.task import LoopingCall

STALL_SECONDS = 0.5


def use_steady_clock(reactor: Any) -> None:
    """Make a reactor's time advance steadily from now on, whatever the wall clock does.

    Twisted schedules by wall time, so setting the clock back stalls every timer and setting it
    forward fires them all.
    """
    monotonic = time.monotonic
    offset = reactor.seconds() - monotonic()
    reactor.seconds = lambda: monotonic() + offset


def leave_out_stalls(reactor: Any, read: Callable[[], float] = time.monotonic) -> None:
    """Make a reactor's time stand still while the process does, so that no deadline passes then.

    It is steady too. A heartbeat reads the time so often that any long gap between two
    readings is a stall.
    """
    latest: float = reactor.seconds()
    stalled = read() - latest

    def seconds() -> float:
        nonlocal latest, stalled
        now = read() - stalled
        if now - latest > STALL_SECONDS:
            stalled += now - latest
            now = latest
        latest = now
        return now

    reactor.seconds = seconds
    heartbeat = LoopingCall(seconds)
    heartbeat.clock = reactor
    heartbeat.start(STALL_SECONDS / 2)
