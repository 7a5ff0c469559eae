"""How long the command and the daemon take to start."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from time import monotonic

from benchmarks.population import Population, populate
from benchmarks.report import RUNS, Row, spread
from benchmarks.swarm import Bot, plain_udp

ACCOUNTS = 100_000


def start(seconds: float) -> Iterator[Row]:
    """The first of each is not counted: it fills caches, and makes the daemon's certificate."""
    _, *helps = (_help() for _ in range(1 + RUNS))
    yield Row("`linbound --help`", spread(helps, ".2f", " s"))
    with populate(ACCOUNTS) as population:
        _, *starts = (_first_answer(population) for _ in range(1 + RUNS))
    yield Row(f"start to first answer, {ACCOUNTS:,} accounts", spread(starts, ".2f", " s"))


def _help() -> float:
    started = monotonic()
    subprocess.check_output([Path(sys.executable).with_name("linbound"), "--help"])
    return monotonic() - started


def _first_answer(population: Population) -> float:
    started = monotonic()
    with population.daemon() as server:
        Bot(plain_udp(server)).wire.close()
        return monotonic() - started
