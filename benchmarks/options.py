"""What the command line asks of every suite."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Options:
    only: frozenset[str] = frozenset()
    profile: Path | None = None
    capacity_seconds: float = 300
    offered: set[str] = field(default_factory=set)
    """The words that the suites have so far given `only` a meaning for."""

    def choose(self, choices: Mapping[str, T]) -> dict[str, T]:
        """The choices that `--only` names, or all if it names none of them."""
        self.offered.update(map(str.lower, choices))
        named = {name: each for name, each in choices.items() if name.lower() in self.only}
        return named or dict(choices)


OPTIONS = Options()
