"""Rows of the results table."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.workloads import Cost

RUNS = 3


class Row(NamedTuple):
    work: str
    figure: str
    notes: str = ""

    def __str__(self) -> str:
        return f"| {self.work} | {self.figure} | {self.notes} |"


class Result(NamedTuple):
    """A figure of which less is better, and how to show it."""

    amount: float
    figure: str
    notes: str
    runs: Sequence[float] = ()
    brief: str = ""
    """The figure and its latency, to stand beside a ratio."""

    def row(self, work: str) -> Row:
        return Row(work, self.figure, self.notes)


def numbers(text: str) -> list[float]:
    return [float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*\.?\d*", text)]


def spread(runs: Sequence[float], style: str, unit: str) -> str:
    """The median of some runs, and their range."""
    return f"{median(runs):{style}}{unit} ({min(runs):{style}} to {max(runs):{style}})"


def ratio(above: Result, below: Result) -> str:
    """One median over another, and the least and the most that any two of their runs give."""
    figure = f"{above.amount / below.amount:.2f}×"
    if pairs := [one / other for one in above.runs for other in below.runs]:
        figure += f" ({min(pairs):.2f} to {max(pairs):.2f})"
    return figure


def median_cost(measure: Callable[[], Cost]) -> Result:
    """The median of a few runs, and their spread."""
    runs = sorted((measure() for _ in range(RUNS)), key=lambda cost: cost.microseconds)
    middle, amounts = runs[RUNS // 2], [run.microseconds for run in runs]
    notes = (
        f"{middle.per_second:,.0f} a second on {middle.utilisation:.0%} of a core;"
        f" p50 {middle.p50_ms:.2f} ms, p99 {middle.p99_ms:.1f} ms; {middle.resident_mib:.0f} MiB"
    )
    brief = f"{middle.microseconds:.1f} µs, {middle.p50_ms:.1f} ms"
    return Result(middle.microseconds, spread(amounts, ".2f", " µs"), notes, amounts, brief)


def read_saved(path: Path) -> dict[str, list[Row]]:
    """The rows of each suite in a file, or ValueError."""
    try:
        suites = json.loads(path.read_bytes())
        return {suite: [Row(**row) for row in rows] for suite, rows in suites.items()}
    except (AttributeError, TypeError, ValueError):
        raise ValueError(f"{path} is not a file that --save wrote") from None


def save(path: Path, suite: str, rows: list[Row]) -> None:
    """Put a suite's rows in a file, in place of any earlier ones of that suite."""
    suites = (read_saved(path) if path.exists() else {}) | {suite: rows}
    plain = {name: [row._asdict() for row in each] for name, each in suites.items()}
    path.write_text(json.dumps(plain, indent=1) + "\n")
