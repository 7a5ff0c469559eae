"""Turns a match's events into timed scenes with a commentary. It does no I/O."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from linbound.battle.terrain import Mask, Point
from linbound.wire.event import Event
from linbound.wire.match_events import (
    Column,
    Crater,
    Damage,
    Died,
    Drained,
    Drop,
    DroppedIn,
    ItemUsed,
    MobileState,
    Path,
    Penalty,
    Pickup,
    Position,
    Results,
    Reward,
    Score,
    Shot,
    Skipped,
    SuddenDeath,
    Switched,
    Target,
    TargetHit,
    Targets,
    Turn,
    Weather,
    Wind,
)

_FRAME_MS = 50
_BLAST_MS = 500
_MOST_LAG_SECONDS = 8


@dataclass(frozen=True)
class Recording:
    """A match as one player saw it: the undamaged ground, each login's team, and the events."""

    mask: Mask
    teams: Mapping[str, str]
    events: Sequence[Event]


@dataclass(frozen=True)
class MobileView:
    """A player on the field. `hurt` is the life just lost, and `angle` the last aim."""

    login: str
    team: str
    x: int
    y: int
    life: int
    full_life: int
    angle: int
    hurt: int = 0


@dataclass(frozen=True)
class Scene:
    """All that is on screen for some seconds. A blast's number runs from 0 to 1 as it fades."""

    mask: Mask
    seconds: float = 0
    mobiles: Mapping[str, MobileView] = field(default_factory=dict)
    craters: tuple[Crater, ...] = ()
    wind: Wind = field(default_factory=lambda: Wind(0, 0))
    weather: tuple[Column, ...] = ()
    targets: tuple[Target, ...] = ()
    drops: Mapping[int, Drop] = field(default_factory=dict)
    score: Score | None = None
    turn: Turn | None = None
    trail: tuple[Point, ...] = ()
    sight: tuple[Point, ...] = ()
    shells: tuple[Point, ...] = ()
    blasts: tuple[tuple[Crater, float], ...] = ()
    commentary: tuple[str, ...] = ()
    results: Results | None = None


def stage(recording: Recording) -> list[Scene]:
    """The scenes of a whole match, with shells flying at their true speed."""
    return list(_Director(recording.mask, recording.teams).scenes(recording.events))


class LiveScenes:
    """The scenes of a match that is being played. It skips some rather than fall far behind."""

    def __init__(self, mask: Mask, teams: Mapping[str, str]) -> None:
        self._director = _Director(mask, teams)
        self._queue: deque[tuple[float, Scene]] = deque()  # Each with the time at which it ends.
        self._hurry = 0.0

    def add(self, event: Event, now: float) -> None:
        scenes = list(self._director.scenes([event]))
        if isinstance(event, Turn):  # The server has made its own pause.
            return
        now += self._hurry
        for scene in scenes:
            ends_at = max(now, self._queue[-1][0] if self._queue else now) + scene.seconds
            self._queue.append((ends_at, scene))
        if self._queue:
            self._hurry += max(0, self._queue[-1][0] - now - _MOST_LAG_SECONDS)

    def at(self, now: float) -> Scene:
        while self._queue and self._queue[0][0] <= now + self._hurry:
            self._queue.popleft()
        return self._queue[0][1] if self._queue else self._director.scene


class _Director:
    def __init__(self, mask: Mask, teams: Mapping[str, str]) -> None:
        self._teams = teams
        self.scene = Scene(mask)
        self._flights: dict[int, dict[int, Point]] = {}  # By projectile, then by time.
        self._craters: list[Crater] = []
        self._target_hits: list[TargetHit] = []

    def scenes(self, events: Iterable[Event]) -> Iterator[Scene]:
        for event in events:
            match event:
                case Turn():
                    yield self._hold(1.2)  # On what the turn before did, or on the opening.
                    mobiles = {k: replace(m, hurt=0) for k, m in self.scene.mobiles.items()}
                    self.scene = replace(self.scene, turn=event, mobiles=mobiles, trail=())
                    yield self._hold(0.4)
                case Damage():
                    yield from self._volley()
                    self._tell_damage(event)
                case Results():
                    yield self._hold(1.2)
                    winners = " and ".join(each.login for each in event.players if each.won)
                    self._say(f"Victory for {winners}!" if winners else "Nobody wins.")
                    self.scene = replace(self.scene, turn=None, trail=(), results=event)
                    yield self._hold(1.5)
                case _:
                    self._follow(event)
                    self._follow_field(event)
                    self._comment(event)

    def _follow(self, event: Event) -> None:
        match event:
            case Position(login, x, y, life) if login in self.scene.mobiles:
                self._change(login, x=x, y=y, life=life)
            case Position(login, x, y, life):
                angle = 45 if x < self.scene.mask.width / 2 else 135
                self._place(MobileView(login, self._teams[login], x, y, life, life, angle))
            case MobileState() if event.login in self.scene.mobiles:
                self._change(event.login, full_life=event.max_life)
            case Shot():
                self._change(event.sender, angle=event.angle)
            case Died():
                self._change(event.login, life=0)
            case Path(projectile, start_ms, step_ms, coordinates):
                points = enumerate(zip(coordinates[::2], coordinates[1::2], strict=False))
                flight = self._flights.setdefault(projectile, {})
                flight.update({start_ms + index * step_ms: point for index, point in points})
            case Crater() if not self._flights:  # An old one, told to a late arrival.
                self.scene = replace(self.scene, craters=(*self.scene.craters, event))
            case Crater():
                self._craters.append(event)
            case TargetHit():
                self._target_hits.append(event)

    def _follow_field(self, event: Event) -> None:
        scene = self.scene
        match event:
            case Wind():
                self.scene = replace(scene, wind=event)
            case Weather():
                self.scene = replace(scene, weather=event.columns)
            case Targets():
                self.scene = replace(scene, targets=event.targets)
            case Score():
                self.scene = replace(scene, score=event)
            case Drop():
                self.scene = replace(scene, drops={**scene.drops, event.number: event})
            case Pickup():
                drops = {k: drop for k, drop in scene.drops.items() if k != event.number}
                self.scene = replace(scene, drops=drops)

    def _comment(self, event: Event) -> None:
        if line := _remark(event):
            self._say(line)

    def _volley(self) -> Iterator[Scene]:
        flights, craters = list(self._flights.values()), self._craters
        self._flights, self._craters = {}, []
        before = self.scene.craters
        ends = [max(flight) for flight in flights if flight]
        ends += [crater.time_ms + _BLAST_MS for crater in craters]
        for now in range(0, max(ends, default=0) + _FRAME_MS, _FRAME_MS):
            flown = [[point for at, point in flight.items() if at <= now] for flight in flights]
            ages = [(each, (now - each.time_ms) / _BLAST_MS) for each in craters]
            self.scene = replace(
                self.scene,
                trail=tuple(point for points in flown for point in points),
                shells=tuple(
                    points[-1]
                    for points, flight in zip(flown, flights, strict=True)
                    if 0 < len(points) < len(flight)
                ),
                craters=before + tuple(crater for crater, age in ages if age >= 0),
                blasts=tuple((crater, age) for crater, age in ages if 0 <= age < 1),
            )
            yield self._hold(_FRAME_MS / 1000)

    def _tell_damage(self, damage: Damage) -> None:
        hurts = [hurt for hurt in damage.players if hurt.damage]
        for login, amount in hurts:
            self._change(login, hurt=amount)
        losses = ", ".join(f"{login} loses {amount} life" for login, amount in hurts)
        if hurts or not self._target_hits:
            self._say(f"A hit: {losses}." if hurts else "A miss.")
        for hit in self._target_hits:
            self._say(f"{hit.login} bursts a target worth {hit.value}.")
        self._target_hits = []

    def _hold(self, seconds: float) -> Scene:
        return replace(self.scene, seconds=seconds)

    def _say(self, line: str) -> None:
        self.scene = replace(self.scene, commentary=(*self.scene.commentary, line))

    def _change(self, login: str, **changes: int) -> None:
        self._place(replace(self.scene.mobiles[login], **changes))  # type: ignore[arg-type]

    def _place(self, mobile: MobileView) -> None:
        self.scene = replace(self.scene, mobiles={**self.scene.mobiles, mobile.login: mobile})


def _remark(event: Event) -> str:
    match event:
        case Wind(power=0):
            line = "The wind dies down."
        case Wind():
            line = f"The wind blows {_heading(event.angle)} at {event.power}."
        case Shot():
            line = f"{event.sender} fires with power {event.power} at {event.angle} deg."
        case Skipped():
            line = f"{event.sender} lets the turn pass."
        case Died():
            line = f"{event.login} is out!"
        case SuddenDeath():
            line = f"Sudden death: {event.kind}!"
        case Drained():
            line = f"Everyone loses {event.life} life."
        case Reward() if event.name not in ("victory", "defeat"):
            line = f"{event.login} earns {event.gold} gold: {event.name}."
        case Penalty():
            line = f"{event.login} pays {event.gold} gold: {event.name}."
        case _:
            line = _remark_on_equipment(event)
    return line


def _remark_on_equipment(event: Event) -> str:
    match event:
        case ItemUsed():
            return f"{event.login} uses {event.item}."
        case Pickup() if event.login:
            return f"{event.login} picks up {event.item}."
        case Switched():
            return f"{event.login} brings on the {event.mobile}."
        case DroppedIn():
            return f"{event.login} drops back in."
    return ""


def eighth_of(angle: int) -> int:
    """The nearest of eight directions, counted anticlockwise from 0 for right."""
    return round(angle / 45) % 8


def _heading(angle: int) -> str:
    headings = "right, up and right, up, up and left, left, down and left, down, down and right"
    return headings.split(", ")[eighth_of(angle)]
