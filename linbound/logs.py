"""The forms of the log. Each function is a factory for `twistd --logger`."""

import json
import sys
from collections.abc import Callable
from datetime import UTC, datetime

from twisted.logger import (
    FileLogObserver,
    FilteringLogObserver,
    ILogObserver,
    LogEvent,
    LogLevel,
    LogLevelFilterPredicate,
    eventAsText,
    formatEvent,
)

from linbound.config.errors import printable

_SYSLOG_PRIORITIES = {"info": 6, "warn": 4, "error": 3, "critical": 2}


def as_text() -> ILogObserver:
    """For people: the local time, and the level if something is wrong."""

    def render(event: LogEvent) -> str:
        time, level = datetime.fromtimestamp(event["log_time"]), event["log_level"]
        label = "" if level is LogLevel.info else f"{level.name.upper()}: "
        return f"{time:%F %T} {label}" + "\n\t".join(_lines(event)) + "\n"

    return _quietly(render)


def as_journal() -> ILogObserver:
    """For systemd, which adds the time and reads a line's priority from its start."""

    def render(event: LogEvent) -> str:
        priority = _SYSLOG_PRIORITIES[event["log_level"].name]
        return "".join(f"<{priority}>{line}\n" for line in _lines(event))

    return _quietly(render)


def as_json() -> ILogObserver:
    """For programs: one object a line, with each value of the message as a field."""

    def render(event: LogEvent) -> str:
        record = {
            "time": datetime.fromtimestamp(event["log_time"], UTC).isoformat(),
            "level": event["log_level"].name,
            "namespace": event["log_namespace"],
            "message": formatEvent(event),
            "fields": {key: value for key, value in event.items() if not key.startswith("log_")},
        }
        if failure := event.get("log_failure"):
            record["traceback"] = failure.getTraceback()
        return json.dumps(record, default=str, skipkeys=True) + "\n"

    return _quietly(render)


def as_plain() -> ILogObserver:
    """For a command that runs the daemon: the message alone."""
    return _quietly(lambda event: "\n".join(_lines(event)) + "\n")


def _quietly(render: Callable[[LogEvent], str]) -> ILogObserver:
    """Write to standard output, leaving out what Twisted says when nothing is wrong."""
    levels = LogLevelFilterPredicate(LogLevel.info)
    for namespace in "twisted", "log_legacy":
        levels.setLogLevelForNamespace(namespace, LogLevel.warn)
    return FilteringLogObserver(FileLogObserver(sys.stdout, render), [levels])


def _lines(event: LogEvent) -> list[str]:
    text = eventAsText(event, includeTimestamp=False, includeSystem=False)
    return [printable(line) for line in text.splitlines()]
