"""Typed settings, read from ini files and `--set` options."""

from linbound.config.errors import ConfigError
from linbound.config.loading import Configuration, load
from linbound.config.settings import (
    BattleSettings,
    DaemonSettings,
    LimitsSettings,
    LinBoundSettings,
    Settings,
)

__all__ = [
    "BattleSettings",
    "ConfigError",
    "Configuration",
    "DaemonSettings",
    "LimitsSettings",
    "LinBoundSettings",
    "Settings",
    "load",
]
