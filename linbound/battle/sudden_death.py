"""The three ways in which a long match is hurried along, and the drain that ends it."""

from collections.abc import Sequence
from enum import StrEnum

from linbound.battle.fighter import Fighter
from linbound.wire.event import Event
from linbound.wire.match_events import Drained, Switched


class SuddenDeathKind(StrEnum):
    """What changes when sudden death begins."""

    BIG_BOMB = "bigbomb"
    DOUBLE = "double"
    SUPER_SHOTS = "ss"


def drain(living: Sequence[Fighter], life: int) -> list[Event]:
    """Take life from everyone, whatever their shields and defenses."""
    events: list[Event] = [Drained(life)]
    for player in living:
        player.hurt(life)
        if not player.alive and player.switch():
            events.append(Switched(player.login, player.vehicle.name))
        events.append(player.describe())
    return events
