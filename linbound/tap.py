"""`twistd linbound`: from options to one service."""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from twisted.python import usage

if TYPE_CHECKING:
    from linbound.daemon import Daemon


class Options(usage.Options):
    """The daemon's command line."""

    synopsis = "[--config PATH] [--set SECTION.KEY=VALUE]..."
    longdesc = "Serves games. `linbound config show` lists the settings."
    optParameters: ClassVar = [
        ["config", "c", None, "An ini file or a folder of them (./etc, else /etc/linbound).", Path]
    ]

    def __init__(self) -> None:
        super().__init__()
        self["overrides"] = []

    def opt_set(self, assignment: str) -> None:
        """Override one setting: SECTION.KEY=VALUE. May be repeated."""
        self["overrides"].append(assignment)


def makeService(options: Options) -> "Daemon":
    """Read the settings and bind the ports, while a mistake can still reach the terminal."""
    from twisted.internet import reactor

    from linbound.config import ConfigError, load
    from linbound.daemon import Daemon
    from linbound.net.timers import use_steady_clock

    use_steady_clock(reactor)
    try:
        daemon = Daemon(reactor, load(options["config"], options["overrides"]))
    except ConfigError as error:
        sys.exit(f"linbound: {error}")
    gc.freeze()  # Collections need never walk the libraries just imported.
    return daemon
