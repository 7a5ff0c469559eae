"""The rules of the battle and the computer player, with no network. Times are CPU times."""

import gc
import tracemalloc
import zlib
from collections.abc import Iterator, Sequence
from itertools import count
from statistics import median, quantiles
from time import thread_time

from PIL import Image

from benchmarks.auditor import Auditor
from benchmarks.report import Row
from benchmarks.tournament import Records, built_in_sides, fixture
from linbound.battle.balance_file import default_balance
from linbound.battle.terrain import Mask
from linbound.wire.match_events import Shot

MATCHES = 1000
DUELS = 200
_WEIGHED = 7
_REPLAYED = 84
_WIDTH = 3000


def battle(seconds: float) -> Iterator[Row]:
    sides = built_in_sides()
    yield from _timings([_widened(mask) for mask in sides], 3 * seconds)
    yield _memory(sides)


def balance(seconds: float) -> Iterator[Row]:
    """Seeded matches, which take a minute or two whatever `seconds` is."""
    sides = built_in_sides()
    yield from _tournament(sides)
    yield _strongest_against_weakest(sides)


def _widened(mask: Mask) -> Mask:
    """The map stretched to the largest size that maps come in."""
    picture = Image.frombytes("1", (mask.width, mask.height), zlib.decompress(mask.packed))
    size = _WIDTH, mask.height * _WIDTH // mask.width
    return Mask(*size, picture.resize(size).tobytes())


def _timings(sides: Sequence[Mask], seconds: float) -> Iterator[Row]:
    shots, slices = [], []
    deadline = thread_time() + seconds
    for seed in count():
        steps = fixture(seed, sides, default_balance()).steps()
        while True:
            began = thread_time()
            step = next(steps, None)
            planned = thread_time()
            if step is None:
                break
            slices.append(1000 * (planned - began))
            events = step()
            if events and isinstance(events[0], Shot):
                shots.append(1000 * (thread_time() - planned))
        if thread_time() > deadline:
            break
    yield Row(
        f"a shot on a {_WIDTH:,}-pixel map",
        f"{median(shots):.2f} ms",
        f"median of {len(shots):,} with every weapon and item; p99 {_p99(shots):.2f} ms",
    )
    yield Row(
        "a computer player's longest step of thought",
        f"{max(slices):.2f} ms",
        f"p99 {_p99(slices):.2f} ms; {sum(slices) / len(shots):.1f} ms in all for each shot",
    )


def _p99(times: Sequence[float]) -> float:
    return quantiles(times, n=100)[-1]


def _memory(sides: Sequence[Mask]) -> Row:
    sizes = []
    for seed in range(_WEIGHED):
        fixture(seed, sides, default_balance())  # Fills the caches that matches share.
        tracemalloc.start()
        played = fixture(seed, sides, default_balance())
        played.play()
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0] / 1024)
        tracemalloc.stop()
    return Row(
        "a match's memory, at its end",
        f"{median(sizes):.0f} KiB",
        f"median of {_WEIGHED} matches of 2 to 8 players; the largest {max(sizes):.0f} KiB",
    )


def _tournament(sides: Sequence[Mask]) -> Iterator[Row]:
    records, turns = Records(), []
    for seed in range(MATCHES):
        played = fixture(seed, sides, default_balance())
        log = played.play(Auditor(played.match))
        if seed < _REPLAYED and fixture(seed, sides, default_balance()).play() != log:
            raise AssertionError(f"seed {seed} gave two different matches")
        records.add(played.match)
        turns.append(played.match.turn_number)
    yield Row(
        f"{MATCHES:,} seeded matches on {len(sides)} sides of maps",
        "all ended",
        f"median {median(turns):.0f} turns, longest {max(turns)}; life, gold and items add up;"
        f" {_REPLAYED} played again came out the same",
    )
    rates = records.win_rates()
    yield Row(
        "each mobile's wins among equals",
        f"{min(rates.values()):.0%} to {max(rates.values()):.0%}",
        ", ".join(f"{mobile} {rate:.0%}" for mobile, rate in rates.items()),
    )


def _strongest_against_weakest(sides: Sequence[Mask]) -> Row:
    wins = 0
    for seed in range(DUELS):
        played = fixture(seed, sides, default_balance(), ("hard", "easy"))
        played.play()
        wins += played.match.outcome(next(iter(played.match.players))).won
    return Row("`hard` against `easy`", f"{wins / DUELS:.0%} won", f"{DUELS} duels of every type")
