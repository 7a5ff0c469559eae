"""Full netgame boards, on which every player acts in every turn."""

import select
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle
from random import Random
from socket import socket
from time import monotonic

from benchmarks import servers
from benchmarks.report import RUNS, Row
from benchmarks.servers import Server
from benchmarks.swarm import plain_udp
from linbound.netgame.codec import (
    MAX_PLAYERS,
    Control,
    DoMessage,
    PlaceMessage,
    PlayerAction,
    StateMessage,
    decode,
)
from linbound.netgame.rules import locate

BOARDS = 500
TURNS_A_SECOND = 5
_JOINING_AT_ONCE = 128
_JOINING_SECONDS = 60
_WARM_UP_SECONDS = 1
# On so crowded a board, one shot in twenty actions kills a player every turn or two.
_ACTIONS = [*[PlayerAction.WALK] * 11, *map(PlayerAction, [0, 1, 2, 3] * 2), PlayerAction.SHOOT]


@dataclass(slots=True)
class _Player:
    udp: socket
    number: int | None = None
    turn: int | None = None


@dataclass
class _Tally:
    states: int = 0
    missed: int = 0
    actions: int = 0
    respawns: int = 0


class _Crowd:
    """Answers each STATE with a DO, or with PLAY if it shows the player dead."""

    def __init__(self, server: Server, sockets: ExitStack) -> None:
        self._server = server
        self._sockets = sockets
        self._poller = sockets.enter_context(select.epoll())
        self._players: dict[int, _Player] = {}
        self._actions = cycle(Random(1).choices(_ACTIONS, k=10007))

    def seat(self, count: int) -> None:
        deadline = monotonic() + _JOINING_SECONDS
        while len(self._players) < count:
            joining = [
                self._add() for _ in range(min(_JOINING_AT_ONCE, count - len(self._players)))
            ]
            while joining := [player for player in joining if player.number is None]:
                if monotonic() > deadline:
                    raise RuntimeError("not every player was given a place")
                for player in joining:
                    player.udp.send(Control.PLAY.encode())
                self.play(0.03)

    def play(self, seconds: float) -> _Tally:
        tally, end = _Tally(), monotonic() + seconds
        while monotonic() < end:
            for descriptor, _ in self._poller.poll(0.01, 256):
                player = self._players[descriptor]
                message = decode(player.udp.recv(256))
                if isinstance(message, StateMessage):
                    self._answer(player, message, tally)
                elif isinstance(message, PlaceMessage):
                    player.number = message.player
                else:
                    raise RuntimeError(f"the server sent {message}")
        return tally

    def _add(self) -> _Player:
        udp = self._sockets.enter_context(plain_udp(self._server))
        udp.setblocking(False)  # A timeout costs a poll for each call.
        self._poller.register(udp, select.EPOLLIN)
        player = self._players[udp.fileno()] = _Player(udp)
        return player

    def _answer(self, player: _Player, state: StateMessage, tally: _Tally) -> None:
        if player.number is None:
            return
        tally.states += 1
        if player.turn is not None:
            tally.missed += state.timestamp - player.turn - 1
        player.turn = state.timestamp
        if locate(state.board, player.number) is None:
            player.udp.send(Control.PLAY.encode())
            tally.respawns += 1
        else:
            player.udp.send(DoMessage(state.timestamp, player.number, next(self._actions)).encode())
            tally.actions += 1


def netgame(seconds: float) -> Iterator[Row]:
    with (
        servers.daemon(f"netgame.boards={BOARDS}", service="netgame") as server,
        ExitStack() as sockets,
    ):
        crowd = _Crowd(server, sockets)
        crowd.seat(BOARDS * MAX_PLAYERS)
        crowd.play(_WARM_UP_SECONDS)
        runs = sorted(_measure(server, crowd, seconds) for _ in range(RUNS))
    (cores, notes), least, most = runs[RUNS // 2], runs[0][0], runs[-1][0]
    yield Row(
        f"netgame, {BOARDS} full boards at {TURNS_A_SECOND} turns a second",
        f"{cores:.0%} of a core ({least:.0%} to {most:.0%})",
        notes,
    )


def _measure(server: Server, crowd: _Crowd, seconds: float) -> tuple[float, str]:
    cpu, started = server.cpu_seconds(), monotonic()
    tally = crowd.play(seconds)
    cpu, seconds = server.cpu_seconds() - cpu, monotonic() - started
    due = BOARDS * MAX_PLAYERS * TURNS_A_SECOND
    return cpu / seconds, (
        f"{tally.states / seconds:,.0f} of {due:,} STATEs a second arrived, {tally.missed} missed,"
        f" {cpu / tally.states * 1e6:.1f} µs each; {tally.actions / seconds:,.0f} DOs and"
        f" {tally.respawns / seconds:,.0f} respawns a second sent"
    )
