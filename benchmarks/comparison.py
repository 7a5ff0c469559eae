"""The same work on our server and on its peers, one server at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from benchmarks.crowd import Crowd
from benchmarks.report import Result, Row
from benchmarks.servers import Server, Unavailable

# Returns a result for each kind of work, by name.
Measure = Callable[[Server, Crowd[Any]], dict[str, Result]]


class Contender(NamedTuple):
    name: str
    start: Callable[[], AbstractContextManager[tuple[Server, Crowd[Any]]]]

    def run(self, measure: Measure) -> dict[str, Result]:
        with self.start() as (server, crowd):
            return measure(server, crowd)


def compare(ours: Contender, peers: Iterable[Contender], measure: Measure) -> Iterator[Row]:
    """For each kind of work: our row, each peer's, and the best peer's cost divided by ours."""
    our_results = ours.run(measure)
    peer_results = {}
    for peer in peers:
        try:
            peer_results[peer.name] = peer.run(measure)
        except Unavailable as reason:
            yield Row(peer.name, "skipped", str(reason))
    for work, our_result in our_results.items():
        theirs = {name: results[work] for name, results in peer_results.items()}
        for name, result in {ours.name: our_result, **theirs}.items():
            yield result.row(f"{work}: {name}")
        if theirs:
            least, best = min((result.amount, name) for name, result in theirs.items())
            ratio = least / our_result.amount
            yield Row(f"{work}: ratio", f"{ratio:.2f}×", f"{best} ÷ {ours.name}")
