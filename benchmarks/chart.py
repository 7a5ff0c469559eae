"""Draws each server's CPU time as a bar, with its latency beside it, in SVG."""

import re
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape

from benchmarks.comparison import OURS
from benchmarks.report import Row, numbers

_WIDTH, _LINE, _BARS_AT, _LONGEST_BAR = 720, 19, 230, 330
_OUR_COLOUR, _PEER_COLOUR = "#e8590c", "#8b99a6"
_TITLE = "CPU time for each message, move or tick, and median latency. Less is better."
_PLAINTEXT = "UDP", "ENet"


def chart(rows: Iterable[Row]) -> str:
    """A group of bars for each encrypted workload, each group to its own scale."""
    groups: dict[str, dict[str, tuple[float, str]]] = {}
    for row in rows:
        work, _, server = row.work.partition(": ")
        latency = re.search(r"p50 (\S+ ms)", row.notes)
        if server and latency and "µs" in row.figure and not server.endswith(_PLAINTEXT):
            groups.setdefault(work, {})[server] = numbers(row.figure)[0], latency[1]
    lines = [f'<text x="12" y="5">{_TITLE}</text>']
    lines += [line for work, costs in groups.items() for line in _group(work, costs)]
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


def _group(work: str, costs: dict[str, tuple[float, str]]) -> Iterator[str]:
    yield ""
    yield f'<text x="12" y="5" font-weight="bold">{escape(work.capitalize())}</text>'
    greatest, _ = max(costs.values())
    for server, (cost, latency) in sorted(costs.items(), key=lambda item: item[1]):
        length = _LONGEST_BAR * cost / greatest
        colour = _OUR_COLOUR if server.startswith(OURS) else _PEER_COLOUR
        yield (
            f'<text x="{_BARS_AT - 8}" y="5" text-anchor="end">{escape(server)}</text>'
            f'<rect x="{_BARS_AT}" y="-7" width="{length:.1f}" height="14" fill="{colour}"/>'
            f'<text x="{_BARS_AT + length + 6:.1f}" y="5">{cost:,.1f} µs, {latency}</text>'
        )
