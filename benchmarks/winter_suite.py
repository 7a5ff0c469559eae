"""Shots at winter's zombies, over plain UDP."""

import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from benchmarks import servers
from benchmarks.report import RUNS, Row
from benchmarks.servers import Server
from benchmarks.swarm import plain_udp
from linbound.winter.codec import (
    MAX_DATAGRAM,
    HitMessage,
    MissMessage,
    ShootMessage,
    decode,
    encode,
)
from linbound.winter.rules import LENGTH, WIDTH

ARCHERS = 64
VOLLEY = 2


def winter(seconds: float) -> Iterator[Row]:
    for per_game in 1, 4, 8:
        games = [f"field-{number}" for number in range(ARCHERS // per_game)]
        with (
            servers.daemon(f"winter.games={','.join(games)}", service="winter") as server,
            ExitStack() as stack,
        ):
            archers = [(stack.enter_context(plain_udp(server)), game) for game in games * per_game]
            for count, (udp, game) in enumerate(archers):  # Each subscribes by shooting.
                udp.send(_shot(game, 0))
                for listener, _ in archers[count % len(games) : count + 1 : len(games)]:
                    _await_verdicts(listener, 1)
            rates = [_shots_per_cpu_second(server, archers, per_game, seconds) for _ in range(RUNS)]
        yield Row(
            f"winter, {ARCHERS} archers, {per_game} to a game",
            f"{median(rates):,.0f} shots a CPU-second ({min(rates):,.0f} to {max(rates):,.0f})",
            f"{median(rates) * per_game:,.0f} verdicts a CPU-second, all received",
        )


def _shot(game: str, number: int) -> bytes:
    """Successive shots sweep the field, so that some hit."""
    return encode(ShootMessage(game.encode(), b"archer", number % WIDTH, number // WIDTH % LENGTH))


def _await_verdicts(udp: socket.socket, count: int) -> None:
    while count:
        count -= isinstance(decode(udp.recv(MAX_DATAGRAM)), (HitMessage, MissMessage))


def _shots_per_cpu_second(
    server: Server, archers: list[tuple[socket.socket, str]], per_game: int, seconds: float
) -> float:
    """Everyone shoots a volley, then reads every verdict of its game. A lost one ends the run."""
    shots, ends, cpu_before = 0, time.monotonic() + seconds, server.cpu_seconds()
    while time.monotonic() < ends:
        # Made beforehand, so that the server is not left idle between shots.
        volley = [(udp, _shot(game, shots + n)) for n, (udp, game) in enumerate(archers * VOLLEY)]
        for udp, shot in volley:
            udp.send(shot)
        for udp, _ in archers:
            _await_verdicts(udp, VOLLEY * per_game)
        shots += len(volley)
    return shots / (server.cpu_seconds() - cpu_before)
