"""The same work on our server and on its peers, one server at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from benchmarks.crowd import Crowd
from benchmarks.installing import Unavailable
from benchmarks.report import Result, Row, ratio
from benchmarks.servers import Server

OURS = "LinBound"

# Returns a result for each kind of work, by name.
Measure = Callable[[Server, Crowd[Any]], dict[str, Result]]


class Contender(NamedTuple):
    product: str
    start: Callable[[], AbstractContextManager[tuple[Server, Crowd[Any]]]]
    version: str = ""
    carrier: str = ""
    """Empty for plaintext."""

    @property
    def name(self) -> str:
        return f"{self.product} {self.version}".strip() + (self.carrier and f" over {self.carrier}")


def compare(contenders: Iterable[Contender], measure: Measure) -> Iterator[Row]:
    """For each kind of work: each server's row, then each peer's best cost divided by ours."""
    works: dict[str, dict[Contender, Result]] = {}
    for contender in contenders:
        try:
            with contender.start() as (server, crowd):
                for work, result in measure(server, crowd).items():
                    works.setdefault(work, {})[contender] = result
        except Unavailable as reason:
            yield Row(contender.name, "skipped", str(reason))
    for work, results in works.items():
        best: dict[str, Contender] = {}
        for contender, result in results.items():
            yield result.row(f"{work}: {contender.name}")
            if result.amount < results[best.setdefault(contender.product, contender)].amount:
                best[contender.product] = contender
        if ours := best.pop(OURS, None):
            for peer in best.values():
                yield Row(f"{work}: {peer.name} ÷ {ours.name}", ratio(results[peer], results[ours]))
