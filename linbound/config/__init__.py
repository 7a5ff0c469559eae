"""Typed settings, read from ini files and `--set` options."""

from linbound.config.errors import ConfigError
from linbound.config.loading import Configuration, load
from linbound.config.settings import (
    DaemonSettings,
    LimitsSettings,
    LinBoundSettings,
    Settings,
)

__all__ = [
    "ConfigError",
    "Configuration",
    "DaemonSettings",
    "LimitsSettings",
    "LinBoundSettings",
    "Settings",
    "load",
]
