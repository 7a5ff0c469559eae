"""The moves that clients were told of, and whether the replays agree."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import pairwise

from linbound.wire.event import Event
from linbound.wire.game_events import GameSettings, View, ViewJoiner
from linbound.wire.match_events import MatchStarted, Results, Shot, Skipped, Turn
from linbound.wire.replay import unpack

_MOST_TICKS_A_FRAME = 3  # The replay of a real-time match has ten views a second.

# A kind and a number, such as the move that ended turn 3.
Step = tuple[str, int]


class MoveReader:
    """Follows the events that one client gets, or those of a replay."""

    def __init__(self) -> None:
        self.game = self.match_id = ""
        self._turn = 0
        self._views = ViewJoiner()

    def read(self, event: Event) -> tuple[Step, object] | None:
        """The step of the match that this event tells of, and what happened in it."""
        match event:
            case GameSettings():
                self.game = event.game
            case MatchStarted():
                self.match_id, self._turn, self._views = event.match_id, 0, ViewJoiner()
            case Turn():
                self._turn = event.number
                return ("turn", event.number), event.login
            case Shot() | Skipped():
                return ("move", self._turn), event
            case View("public") if view := self._views.add(event):
                return ("view", event.number), view["visible"]
        return None


class AnnouncedMoves:
    """A `real_time` game may go back to a snapshot, so only its replay is checked."""

    def __init__(self, real_time: Container[str]) -> None:
        self._real_time = real_time
        self._told = defaultdict[str, dict[Step, object]](dict)
        self._retold = defaultdict[str, list[Step]](list)
        self._excused: set[str] = set()

    def __len__(self) -> int:
        return sum(kind != "turn" for steps in self._told.values() for kind, _ in steps)

    def hear(self, reader: MoveReader, event: Event) -> None:
        if told := reader.read(event):
            step, what = told
            if step[0] == "view" and reader.game in self._real_time:
                return
            if self._told[reader.match_id].setdefault(step, what) != what:
                self._retold[reader.match_id].append(step)

    def excuse(self, match_id: str) -> None:
        """The daemon died while it could not save this match."""
        self._excused.add(match_id)

    def contradictions(self) -> Iterator[str]:
        for match_id, steps in self._retold.items():
            if match_id not in self._excused:
                yield f"a move was announced in two ways: {steps} of {match_id}"

    def audit(self, match_id: str, packed: bytes) -> Iterator[str]:
        """What is wrong with the replay of a finished match."""
        reader, events = MoveReader(), [each.event for each in unpack(packed)]
        steps = list(filter(None, map(reader.read, events)))
        recorded = dict(steps)
        ends = [type(each) for each in events if isinstance(each, MatchStarted | Results)]
        stride = _MOST_TICKS_A_FRAME if reader.game in self._real_time else 1
        numbers = [0, *(number for (kind, number), _ in steps if kind != "move")]
        in_order = all(0 < later - earlier <= stride for earlier, later in pairwise(numbers))
        if not (in_order and len(recorded) == len(steps) and ends == [MatchStarted, Results]):
            yield f"a replay has a gap or a repeat: {match_id}"
        if match_id not in self._excused:
            for step, what in self._told[match_id].items():
                if recorded.get(step) != what:
                    yield f"an announced move is lost: {step} of {match_id}"
