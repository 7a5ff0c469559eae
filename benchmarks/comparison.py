"""The same work on our server and on its peers, one server at a time."""

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple

from benchmarks.options import OPTIONS
from benchmarks.peers.colyseus import server as colyseus
from benchmarks.report import Result, Row, ratio
from benchmarks.servers import Server

OURS = "LinBound"

# Takes a server and its clients, and returns a result for each kind of work, by name.
Measure = Callable[[Server, Any], dict[str, Result]]


class Contender(NamedTuple):
    product: str
    start: Callable[[], AbstractContextManager[tuple[Server, Any]]]
    variant: str = ""
    """Our carrier, or a peer's setting. Only a peer's best setting is compared."""

    @property
    def name(self) -> str:
        return f"{self.product} {self.variant}".strip()

    @property
    def word(self) -> str:
        """What `--only` calls it."""
        return self.product.split()[-1]


def colyseus_on_each_runtime(room: str) -> list[Contender]:
    return [
        Contender(f"Colyseus on {runtime}", partial(colyseus.start, runtime, room))
        for runtime in colyseus.RUNTIMES
    ]


def compare(contenders: list[Contender], measure: Measure) -> Iterator[Row]:
    """For each kind of work: each server's row, then each peer's best cost divided by ours.

    One server's failure is raised only when the others have been measured.
    """
    wanted = OPTIONS.choose(dict.fromkeys(each.word for each in contenders))
    works: dict[str, dict[Contender, Result]] = {}
    failures: dict[str, Exception] = {}
    for contender in (each for each in contenders if each.word in wanted):
        try:
            with contender.start() as (server, clients):
                results = measure(server, clients)
        except Exception as error:
            error.add_note(f"That was {contender.name}.")
            failures[contender.product] = error
            continue
        for work, result in results.items():
            works.setdefault(work, {})[contender] = result
            yield result.row(f"{work}: {contender.name}")
    for work, by_contender in works.items():
        yield from _ratios(work, by_contender, failures)
    if failures:
        raise ExceptionGroup("not every server was measured", [*failures.values()])


def _ratios(work: str, results: dict[Contender, Result], failed: Container[str]) -> Iterable[Row]:
    best: dict[str, Result] = {}
    for contender, result in results.items():
        # The setting that failed may have been a peer's best.
        if contender.product != OURS and contender.product not in failed:
            best[contender.product] = min(result, best.get(contender.product, result))
    for contender, ours in results.items():
        if contender.product == OURS:
            for peer, theirs in best.items():
                notes = f"{ours.brief or ours.figure} against {theirs.brief or theirs.figure}"
                yield Row(f"{work}: {peer} ÷ {contender.name}", ratio(theirs, ours), notes)
