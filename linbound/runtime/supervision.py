"""What passes between the daemon and whatever started it."""

import os
import signal
import socket
from collections.abc import Callable
from typing import Any

from twisted.logger import Logger

_STANDARD_OUTPUT = 1

_log = Logger(namespace="linbound")


def reload_on_hangup(reactor: Any, reload: Callable[[], object]) -> None:
    """Have SIGHUP reload, unless it means that the daemon's terminal has closed."""
    if not hasattr(signal, "SIGHUP"):
        _log.info("This system has no SIGHUP, so changes need a restart")
        return
    on_terminal = False

    def note_terminal() -> None:
        nonlocal on_terminal
        on_terminal = os.isatty(_STANDARD_OUTPUT)

    def hang_up() -> None:
        if on_terminal and not os.isatty(_STANDARD_OUTPUT):
            signal.raise_signal(signal.SIGTERM)
        else:
            reload()

    reactor.callWhenRunning(note_terminal)  # By then twistd has forked, if it is going to.
    signal.signal(signal.SIGHUP, lambda *_: reactor.callFromThread(hang_up))


def tell_systemd_ready() -> None:
    """Let `systemctl start` return. See sd_notify(3)."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.sendto(b"READY=1", f"\0{address[1:]}" if address[0] == "@" else address)
