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


def cost_row(work: str, measure: Callable[[], Cost]) -> Row:
    """The median of a few runs, and their spread."""
    runs = sorted((measure() for _ in range(RUNS)), key=lambda cost: cost.microseconds)
    median = runs[RUNS // 2]
    return Row(
        work,
        f"{median.microseconds:.2f} µs ({runs[0].microseconds:.2f} to {runs[-1].microseconds:.2f})",
        f"{median.per_second:,.0f} a second on {median.utilisation:.0%} of a core;"
        f" p50 {median.p50_ms:.1f} ms, p99 {median.p99_ms:.1f} ms",
    )
