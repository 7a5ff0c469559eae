"""Draws the relay's costs as bars, in SVG."""

from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape

from benchmarks.comparison import OURS
from benchmarks.report import Row
from benchmarks.targets import numbers

_WIDTH, _LINE, _BARS_AT, _LONGEST_BAR = 720, 22, 230, 420
_OUR_COLOUR, _PEER_COLOUR = "#e8590c", "#8b99a6"


def relay_chart(rows: Iterable[Row]) -> str:
    """A group of bars for each workload, each group to its own scale."""
    groups: dict[str, dict[str, float]] = {}
    for row in rows:
        work, _, server = row.work.partition(": ")
        if "µs" in row.figure:
            groups.setdefault(work, {})[server] = numbers(row.figure)[0]
    lines = [line for work, costs in groups.items() for line in _group(work, costs)]
    height = (len(lines) + 1) * _LINE
    placed = [
        f'<g transform="translate(0 {number * _LINE})">{line}</g>'
        for number, line in enumerate(lines, 1)
        if line
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
            ' font-family="sans-serif" font-size="13" fill="#212529">',
            '<rect width="100%" height="100%" fill="white"/>',
            *placed,
            "</svg>\n",
        ]
    )


def _group(work: str, costs: dict[str, float]) -> Iterator[str]:
    title = f"{work.capitalize()}: µs of CPU for each delivered message (less is better)"
    yield f'<text x="12" y="5" font-weight="bold">{escape(title)}</text>'
    for server, cost in costs.items():
        length = _LONGEST_BAR * cost / max(costs.values())
        colour = _OUR_COLOUR if server.startswith(OURS) else _PEER_COLOUR
        yield (
            f'<text x="{_BARS_AT - 8}" y="5" text-anchor="end">{escape(server)}</text>'
            f'<rect x="{_BARS_AT}" y="-8" width="{length:.1f}" height="16" fill="{colour}"/>'
            f'<text x="{_BARS_AT + length + 6:.1f}" y="5">{cost:.2f}</text>'
        )
    yield ""
