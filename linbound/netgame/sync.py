"""Three answers to one question: in which turn does an action apply that took time to arrive?"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, pairwise

from linbound.netgame import rules
from linbound.netgame.codec import PlayerAction

MAX_AGE = 16
"""How many turns old an action may be."""

Edit = Callable[[bytes], bytes]


class Sync(ABC):
    """A board in time. Turns count up without end; only their encodings wrap."""

    def __init__(self, board: bytes, turn: int = 0) -> None:
        self.board = board
        self.turn = turn
        self._actions: dict[int, PlayerAction] = {}

    @abstractmethod
    def submit(self, player: int, turn: int, action: PlayerAction) -> int | None:
        """Take an action meant for `turn`, and return the turn it applies in, if any.

        The caller passes one action for each player and turn, at most MAX_AGE turns old.
        """

    def awaited(self) -> Set[int]:
        """The players for whom this turn would like to wait."""
        return frozenset()

    def advance(self) -> None:
        """Play this turn."""
        self.board = rules.play_turn(self.board, self.turn, self._actions)
        self.turn += 1
        self._actions = {}

    def spawn(self, player: int, near: int) -> None:
        """Bring a player to life between two turns, if a tile is free."""
        self._edit(partial(rules.spawn, player=player, near=near))

    def remove(self, player: int) -> None:
        """Forget a player, so that its id can go to another."""
        self._actions.pop(player, None)
        self._edit(partial(rules.remove, player=player))

    def _edit(self, edit: Edit) -> None:
        self.board = edit(self.board)


class Immediate(Sync):
    """An action applies in its player's next free turn."""

    def __init__(self, board: bytes, turn: int = 0) -> None:
        super().__init__(board, turn)
        self._later: deque[dict[int, PlayerAction]] = deque()

    def submit(self, player: int, turn: int, action: PlayerAction) -> int:
        if player not in self._actions:
            self._actions[player] = action
            return self.turn
        taken = sum(player in actions for actions in self._later)
        if taken == len(self._later):
            self._later.append({})
        self._later[taken][player] = action
        return self.turn + 1 + taken

    def advance(self) -> None:
        super().advance()
        if self._later:
            self._actions = self._later.popleft()

    def remove(self, player: int) -> None:
        super().remove(player)
        for actions in self._later:
            actions.pop(player, None)


@dataclass(slots=True)
class _Frame:
    """All that is needed to play a turn again."""

    board: bytes
    actions: dict[int, PlayerAction]
    edits: list[Edit] = field(default_factory=list)

    def edited_board(self) -> bytes:
        board = self.board
        for edit in self.edits:
            board = edit(board)
        return board


class Rollback(Sync):
    """A late action applies in the turn it was meant for, and the turns since are played again.

    History is kept by id, since a replay changes the positions that stored actions go by.
    """

    def __init__(self, board: bytes, turn: int = 0) -> None:
        super().__init__(board, turn)
        self._history = deque([_Frame(board, self._actions)], maxlen=MAX_AGE + 1)
        self._turns_to_replay = 0

    def submit(self, player: int, turn: int, action: PlayerAction) -> int | None:
        age = self.turn - turn
        if age >= len(self._history):
            return None
        self._history[-1 - age].actions[player] = action
        self._turns_to_replay = max(self._turns_to_replay, age)
        return turn

    def advance(self) -> None:
        if self._turns_to_replay:  # Once a turn, however many actions were late.
            self._replay()
        super().advance()
        self._history.append(_Frame(self.board, self._actions))

    def _replay(self) -> None:
        count, self._turns_to_replay = self._turns_to_replay, 0
        frames = islice(self._history, len(self._history) - 1 - count, None)
        for turn, (frame, following) in enumerate(pairwise(frames), self.turn - count):
            following.board = rules.play_turn(frame.edited_board(), turn, frame.actions)
        self.board = self._history[-1].edited_board()

    def _edit(self, edit: Edit) -> None:
        super()._edit(edit)
        self._history[-1].edits.append(edit)


class Lockstep(Sync):
    """A turn waits for every living player's action. One that misses its turn is void."""

    def submit(self, player: int, turn: int, action: PlayerAction) -> int | None:
        if turn != self.turn:
            return None
        self._actions[player] = action
        return turn

    def awaited(self) -> Set[int]:
        return rules.players(self.board) - self._actions.keys()


MODES: dict[str, type[Sync]] = {"immediate": Immediate, "rollback": Rollback, "lockstep": Lockstep}
