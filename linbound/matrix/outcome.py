"""What one batch of events comes to."""

from copy import copy
from dataclasses import dataclass, field, fields
from typing import Self

from linbound.game.table import GameFault


@dataclass(slots=True)
class BatchOutcome:
    """What is to be stored, and then done. Each entry starts with a room ID, or is one."""

    changed_rooms: set[str] = field(default_factory=set)
    changed_tables: set[str] = field(default_factory=set)
    changed_powers: set[str] = field(default_factory=set)
    replies: list[tuple[str, str]] = field(default_factory=list)
    boards_wanted: set[str] = field(default_factory=set)
    rooms_wanted: list[tuple[str, str, str]] = field(default_factory=list)
    """Where it was asked for, by whom, and for which game."""
    direct_rooms_wanted: set[tuple[str, str]] = field(default_factory=set)
    """A game's room, and a player who needs somewhere to see its secrets."""
    unwanted: dict[str, str] = field(default_factory=dict)
    """The rooms to leave or not to enter, and why."""
    faults: list[tuple[str, str, GameFault]] = field(default_factory=list)
    """Where, in which game, and what."""

    def take(self) -> Self:
        """Return what has been gathered, and start afresh."""
        taken, empty = copy(self), BatchOutcome()
        for each in fields(self):
            setattr(self, each.name, getattr(empty, each.name))
        return taken
