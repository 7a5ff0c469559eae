"""Rows of the results table."""

from collections.abc import Callable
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

    def row(self, work: str) -> Row:
        return Row(work, self.figure, self.notes)


def median_cost(measure: Callable[[], Cost]) -> Result:
    """The median of a few runs, and their spread."""
    runs = sorted((measure() for _ in range(RUNS)), key=lambda cost: cost.microseconds)
    median = runs[RUNS // 2]
    return Result(
        median.microseconds,
        f"{median.microseconds:.2f} µs ({runs[0].microseconds:.2f} to {runs[-1].microseconds:.2f})",
        f"{median.per_second:,.0f} a second on {median.utilisation:.0%} of a core;"
        f" p50 {median.p50_ms:.1f} ms, p99 {median.p99_ms:.1f} ms",
    )


def cost_row(work: str, measure: Callable[[], Cost]) -> Row:
    return median_cost(measure).row(work)
