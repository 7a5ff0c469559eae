"""The moves that a computer player asks its host to make."""

from dataclasses import dataclass

from linbound.battle.match import Battle
from linbound.wire.event import Event


@dataclass(frozen=True)
class Walk:
    """Go towards a column."""

    x: int

    def perform(self, match: Battle, login: str, now: float) -> list[Event]:
        return match.walk(login, self.x)


@dataclass(frozen=True)
class UseItem:
    """Use an item."""

    item: str

    def perform(self, match: Battle, login: str, now: float) -> list[Event]:
        return match.use_item(login, self.item)


@dataclass(frozen=True)
class Switch:
    """Change to the reserve."""

    def perform(self, match: Battle, login: str, now: float) -> list[Event]:
        return match.switch_mobile(login)


@dataclass(frozen=True)
class Shoot:
    """Fire, which ends the turn."""

    power: int
    angle: int
    weapon: int

    def perform(self, match: Battle, login: str, now: float) -> list[Event]:
        return match.shoot(login, self.power, self.angle, self.weapon, now)


@dataclass(frozen=True)
class Skip:
    """End the turn without a shot."""

    def perform(self, match: Battle, login: str, now: float) -> list[Event]:
        return match.skip(login, now)


Action = Walk | UseItem | Switch | Shoot | Skip
