"""A client's side of the protocol, with prediction. It has no socket and no timer."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import accumulate
from math import inf
from typing import NamedTuple

from linbound.netgame import rules
from linbound.netgame.codec import (
    TILE_OF,
    TIMESTAMPS,
    Control,
    Direction,
    DoMessage,
    PlaceMessage,
    PlayerAction,
    StateMessage,
    TileKind,
    decode,
)
from linbound.netgame.sync import MAX_AGE
from linbound.wire.malformed import Malformed

GREETING_SECONDS = 1
RESPAWN_SECONDS = 1.5
_MAX_QUEUED = 3
_REMINDERS_BELIEVED = 3
_SLACK_SECONDS = 0.03


class Pose(NamedTuple):
    position: int
    direction: Direction


class _Sent(NamedTuple):
    action: PlayerAction
    at: float


def pose_of(board: bytes, player: int | None) -> Pose | None:
    """Where a player stands and faces, if it is alive."""
    position = None if player is None else rules.locate(board, player)
    return None if position is None else Pose(position, TILE_OF[board[position]].direction)


class Pilot:
    """Feed it datagrams and call `tick` a few times a second. `view` is the board to draw."""

    def __init__(self, send: Callable[[bytes], None], playing: bool = True) -> None:
        self._send = send
        self.greeting = Control.PLAY if playing else Control.HI
        self.corrections = 0
        self.restart()

    def restart(self) -> None:
        """Forget the server, as when the link to it is new."""
        self.state: StateMessage | None = None
        self.player: int | None = None
        self.refusal: Control | None = None
        self.round_trip: float | None = None
        self.queued: deque[PlayerAction] = deque()
        self._unconfirmed: deque[_Sent] = deque(maxlen=MAX_AGE)
        self._answer: DoMessage | None = None
        self._reminders = 0
        self._greet_at = -inf
        self._greeted_at: float | None = None

    @property
    def view(self) -> bytes | None:
        """The latest board, with the moves that it does not show yet."""
        if self.state is None:
            return None
        actions = [*(sent.action for sent in self._unconfirmed), *self.queued]
        return self._foresee(self.state.board, actions)[-1]

    @property
    def pose(self) -> Pose | None:
        """Where the player is predicted to be."""
        view = self.view
        return None if view is None else pose_of(view, self.player)

    @property
    def _in_lockstep(self) -> bool:
        """No message names the mode, and a single reminder may be the network's duplicate."""
        return self._reminders >= _REMINDERS_BELIEVED

    def tick(self, now: float) -> None:
        """Keep the subscription alive. The same PLAY asks for an id, respawns and times the way."""
        if now >= self._greet_at:
            self._greet_at, self._greeted_at = now + GREETING_SECONDS, now
            self._send(self.greeting.encode())

    def steer(self, direction: Direction, now: float) -> None:
        """Face a direction, or walk if the player already does."""
        if pose := self.pose:
            self.press(
                PlayerAction.WALK if pose.direction is direction else PlayerAction(direction), now
            )

    def press(self, action: PlayerAction, now: float) -> None:
        """Act in this turn if it is still free, else in a later one."""
        # A key that is held down must not keep the player moving long after its release.
        held = bool(self.queued) and self.queued[-1] is action
        if self.pose and not held and len(self.queued) < _MAX_QUEUED:
            self.queued.append(action)
            self._act(now)

    def receive(self, datagram: bytes, now: float) -> None:
        """Take a datagram from the server. Junk is ignored."""
        with suppress(Malformed):
            match decode(datagram):
                case StateMessage() as state:
                    self._state_received(state, now)
                case PlaceMessage(player, position):
                    self._placed(player, position, now)
                case Control.FULLBOARD | Control.FULLPLAYERS | Control.END as refusal:
                    self.refusal = refusal
                    if refusal is not Control.FULLBOARD:
                        self.player = None

    def _placed(self, player: int, position: int, now: float) -> None:
        if self._greeted_at is not None:
            sample, self._greeted_at = now - self._greeted_at, None
            self.round_trip = (3 * (self.round_trip or sample) + sample) / 4
        if player != self.player:  # Perhaps on another board, with other timestamps.
            self.state = None
        self.player, self.refusal = player, None
        if self.state is not None and self.pose is None:
            self.state = self.state._replace(board=rules.spawn(self.state.board, player, position))
            self._act(now, or_pass=self._in_lockstep)

    def _state_received(self, state: StateMessage, now: float) -> None:
        if self.state is not None:
            age = (self.state.timestamp - state.timestamp) % TIMESTAMPS
            if age == 0:
                self._reminded(state, now)
            if age <= MAX_AGE:
                return
            if self._answer is None and self.pose:  # The turn did not wait for us.
                self._reminders = 0
        predicted = self.pose
        self._confirm(state.board, now)
        self.state, self._answer = state, None
        if predicted and self.pose is None:
            self._greet_at = now + RESPAWN_SECONDS
        elif predicted and self.pose != predicted:
            self.corrections += 1
        self._act(now, or_pass=self._in_lockstep)

    def _reminded(self, state: StateMessage, now: float) -> None:
        """A lockstep server repeats a STATE to those it waits for."""
        self.state = state
        if self._answer is None:
            self._reminders += 1
            self._act(now, or_pass=True)
        else:
            self._send(self._answer.encode())

    def _act(self, now: float, or_pass: bool = False) -> None:
        pose = self.pose
        if self._answer is not None or self.state is None or self.player is None or pose is None:
            return
        if self.queued:
            action = self.queued.popleft()
            self._unconfirmed.append(_Sent(action, now))
        elif or_pass:
            action = PlayerAction(pose.direction)  # The only action that does nothing.
        else:
            return
        self._answer = DoMessage(self.state.timestamp, self.player, action)
        self._send(self._answer.encode())

    def _confirm(self, board: bytes, now: float) -> None:
        """Stop predicting the actions that a new board shows, or never will.

        Nothing acknowledges a DO. One sent a round trip ago has probably arrived; of the counts
        that jitter allows, the best is one that explains where the player now is.
        """
        actual, sent = pose_of(board, self.player), self._unconfirmed
        if actual is None or self.state is None:
            sent.clear()
            self.queued.clear()
            return
        trip = self.round_trip or 0
        surely, probably, possibly = (
            sum(now - each.at >= age for each in sent)
            for age in (trip * 1.5 + _SLACK_SECONDS, trip, trip / 2)
        )
        boards = self._foresee(self.state.board, (each.action for each in sent))
        count = min(
            range(surely, possibly + 1),
            key=lambda n: (pose_of(boards[n], self.player) != actual, abs(n - probably)),
        )
        for _ in range(count):
            sent.popleft()

    def _foresee(self, board: bytes, actions: Iterable[PlayerAction]) -> list[bytes]:
        """The board, and what it is after each action. Shots and deaths are left to the server."""

        def after(board: bytes, action: PlayerAction) -> bytes:
            pose = pose_of(board, self.player)
            if pose is None or action is PlayerAction.SHOOT:
                return board
            tiles = bytearray(board)
            ahead = rules.AHEAD[pose.direction][pose.position]
            if action is PlayerAction.WALK and TILE_OF[tiles[ahead]].kind is TileKind.ROCKET:
                tiles[ahead] = rules.EMPTY  # It will have moved on by then.
            rules.act(tiles, pose.position, action)
            return bytes(tiles)

        return list(accumulate(actions, after, initial=board))
