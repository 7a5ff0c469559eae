"""The targets, and whether a row meets them. A row is judged by the figures that it shows."""

import re
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from benchmarks.report import Row

_NUMBER = r"(-?[\d,]*\.?\d+)"


class Target(NamedTuple):
    """Bounds on a number in the rows whose work matches a pattern."""

    subject: str
    wording: str
    work: str
    least: float = -inf
    most: float = inf
    label: str = ""
    """What stands before the number in the notes. Without one, the figure is meant."""

    def covers(self, row: Row) -> bool:
        return bool(re.fullmatch(self.work, row.work))

    def shown(self, row: Row) -> str:
        """The part of a row that this target is about."""
        if not self.label:
            return row.figure
        found = re.search(rf"{self.label} {_NUMBER}[^,;]*", row.notes)
        return found[0] if found else ""

    def is_met(self, row: Row) -> bool:
        found = numbers(self.shown(row).removeprefix(self.label))
        return bool(found) and self.least <= found[0] <= self.most


def numbers(text: str) -> list[float]:
    return [float(number.replace(",", "")) for number in re.findall(_NUMBER, text)]


def _relay(workload: str, wording: str, pair: str, least: float) -> Target:
    return Target(f"relay, {workload}", wording, f"relay, {workload}: {pair}", least)


def _relay_latency(workload: str) -> Target:
    work = f"relay, {workload}"
    return Target(work, "p99 under 30 ms", f"{work}: LinBound", most=30, label="p99")


_PLAIN, _SECURE = r"Colyseus \S+ ÷ LinBound", r"Colyseus \S+ over TLS ÷ LinBound over DTLS"
_SHOT, _SEATED = "a shot on a 3,000-pixel map", "memory, in a room: LinBound"

TARGETS = [
    _relay("saturated", "4× less CPU than Colyseus", _PLAIN, 4),
    _relay("saturated", "within 2× of ENet (ENet ÷ LinBound is 0.5)", "ENet ÷ LinBound", 0.5),
    _relay("light", "2× less CPU than Colyseus", _PLAIN, 2),
    _relay_latency("light"),
    _relay("lobby", "2× less CPU than Colyseus", _PLAIN, 2),
    _relay_latency("lobby"),
    _relay("saturated", "over DTLS, 2× less CPU than Colyseus over TLS", _SECURE, 2),
    _relay("light", "over DTLS, no more CPU than Colyseus over TLS", _SECURE, 1),
    Target("ping", "no more CPU than stock Twisted's bare echo", "ping: bare echo ÷ .*", 1),
    Target("40,000 players, 2,000 matches", "p99 under 30 ms", "capacity, 40,000 .*", most=30),
    Target("memory", "4 KiB a player in plaintext", _SEATED, most=4),
    Target("memory", "85 KiB a player under DTLS", f"{_SEATED} over DTLS", most=85),
    Target("memory", "100 KiB a match", "a match's memory.*", most=100),
    Target("logins by ticket", "1,000 a second", "logins by ticket.*", 1000),
    Target("logins by password", "80% of the hash's own rate", "logins by password ÷ .*", 80),
    Target("logins by password", "players' p99 under 30 ms", "round trip during .*", most=30),
    Target(_SHOT, "median 0.5 ms", _SHOT, most=0.5),
    Target(_SHOT, "p99 2 ms", _SHOT, most=2, label="p99"),
    Target("results", "500 matches a second, each on disk", "results through the daemon", 500),
    Target("netgame, 500 full boards", "half a core", "netgame, 500 full boards.*", most=50),
    Target("start to first answer", "under 1 second", "start to first answer.*", most=1),
    Target("a room in a cluster", "within 10% of alone", "room chat: .* ÷ alone", most=1.1),
    Target("growth", "at most 1.3× the cost at ten times the size", "growth, .* ÷ .*", most=1.3),
]


def verdict(target: Target, rows: Iterable[Row]) -> tuple[str, str]:
    """Whether a target is met by all the rows that it covers, and what they show."""
    covered = list(filter(target.covers, rows))
    if not covered:
        return "not measured", ""
    met = all(map(target.is_met, covered))
    return "met" if met else "**missed**", "; ".join(map(target.shown, covered))


def annotated(row: Row) -> Row:
    """A row with the verdict of each of its targets among its notes."""
    verdicts = [
        f"target {verdict(target, [row])[0]}: {target.wording}"
        for target in TARGETS
        if target.covers(row)
    ]
    return row._replace(notes="; ".join(filter(None, [row.notes, *verdicts])))
