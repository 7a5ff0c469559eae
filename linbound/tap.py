"""`twistd linbound`: from options to one service."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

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
    from twisted.internet.defer import Deferred

    from linbound.config import ConfigError, load
    from linbound.daemon import Daemon
    from linbound.logs import as_text
    from linbound.net.reactor_patches import leave_out_stalls
    from linbound.runtime.gc_tuning import pace_collections
    from linbound.runtime.supervision import reload_on_hangup, tell_systemd_ready

    leave_out_stalls(reactor)
    read = partial(load, options["config"], options["overrides"])
    try:
        daemon = Daemon(reactor, read(), as_text() if _logs_to_terminal(options) else None)
    except ConfigError as error:
        sys.exit(f"linbound: {error}")
    reload_on_hangup(reactor, lambda: Deferred.fromCoroutine(daemon.reloader.reload(read)))
    cast(Any, reactor).callWhenRunning(tell_systemd_ready)
    pace_collections(cast(Any, reactor), daemon.count_peers)
    return daemon


def _logs_to_terminal(options: Options) -> bool:
    """Whether twistd was told of nowhere else for the log."""
    twistd: dict[str, Any] = options.parent or {}
    elsewhere = twistd.get("syslog") or twistd.get("logfile") not in (None, "-")
    return bool(twistd.get("nodaemon", sys.platform == "win32")) and not elsewhere
