"""The targets, and whether they are met. A row is judged by the figures that it shows."""

import re
from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from benchmarks.report import Row, numbers


class Target(NamedTuple):
    """Bounds on a number in the rows whose work matches a pattern. The worst row is shown."""

    subject: str
    wording: str
    work: str
    """A group in the pattern names the row that is shown."""
    least: float = -inf
    most: float = inf
    label: str = ""
    """What stands before the number in the notes. Without one, the figure is meant."""
    rows: int = 1
    """How many rows a verdict needs."""
    applies: Callable[[Row], bool] = bool

    def judge(self, rows: Sequence[Row]) -> tuple[str, str]:
        """Return what was measured, and the verdict."""
        covered = [row for row in rows if re.fullmatch(self.work, row.work)]
        judged = [row for row in covered if self.applies(row)]
        if len(covered) < self.rows or not judged:
            return "", "not measured"
        worst = min(judged, key=self._margin)
        shown = self._figure(worst)
        if "÷" in worst.work and worst.notes:
            shown += f": {worst.notes}"
        if names := re.compile(self.work).groups and re.sub(self.work, r"\1", worst.work):
            shown += f" ({names})"
        if (self.least, self.most) == (-inf, inf):
            return shown, ""
        return shown, "met" if self._margin(worst) >= 0 else "**missed**"

    def _figure(self, row: Row) -> str:
        if not self.label:
            return row.figure.partition(" (")[0]
        found = re.search(rf"{self.label} (.*?)(, |;|$)", row.notes)
        return found[1] if found else ""

    def _margin(self, row: Row) -> float:
        found = numbers(self._figure(row))
        return min(found[0] - self.least, self.most - found[0]) if found else -inf


def _below_half_a_core(row: Row) -> bool:
    return bool(re.search(r"on [1-4]?\d% of a core", row.notes))


def _steady_relay(load: str) -> list[Target]:
    work = f"relay, {load}: Colyseus on %s ÷ LinBound over WebSocket"
    return [
        Target(f"relay, {load}", "2× Node", work % "Node", 2),
        Target(f"relay, {load}", "0.8× Bun", work % "Bun", 0.8),
    ]


def _capacity(carrier: str) -> list[Target]:
    subject, work = f"capacity, {carrier}", f"capacity by {carrier}, (.*)"
    return [
        Target(subject, "p99 30 ms", work, most=30),
        Target(subject, "pause 50 ms", work.replace("(.*)", ".*"), most=50, label="longest pause"),
    ]


_SATURATED = r"relay, saturated: Colyseus on (\w+) ÷ LinBound over "
_STEADY = r"relay, (?:light|lobby|busy): LinBound over (\w+)"
_DTLS = "relay, %s: Colyseus on Node ÷ LinBound over DTLS"
_MOVE = "a move, %s: boardgame.io ÷ LinBound"
_TICK = "a tick of eight: Colyseus on %s ÷ LinBound"
_PLAYER = "memory, a player: LinBound over "
_MEMORY = r"memory, %s: Colyseus on (\w+) ÷ LinBound over WebSocket"
_SHOT = "a shot on a 3,000-pixel map"

TARGETS = [
    Target("relay, saturated", "2.5× both", _SATURATED + "WebSocket", 2.5, rows=2),
    *_steady_relay("light"),
    *_steady_relay("lobby"),
    *_steady_relay("busy"),
    Target("DTLS, saturated", "2× both", _SATURATED + "DTLS", 2, rows=2),
    Target("DTLS, lobby", "2× Node", _DTLS % "lobby", 2),
    Target("DTLS, light", "1× Node", _DTLS % "light", 1),
    Target("UDP, saturated", "0.5× ENet", "relay, saturated: ENet ÷ LinBound over UDP", 0.5),
    Target(
        "relay latency", "1 ms", _STEADY, most=1, label="p50", rows=8, applies=_below_half_a_core
    ),
    Target("relay p99", "30 ms", _STEADY, most=30, label="p99", rows=8, applies=_below_half_a_core),
    Target("move, steady", "2× boardgame.io", _MOVE % "650 a second", 2),
    Target("move, saturated", "2× boardgame.io", _MOVE % "saturated", 2),
    Target("move latency", "2 ms", "a move, 650 a second: LinBound", most=2, label="p50"),
    Target("tick", "1× Node", _TICK % "Node", 1),
    Target("tick", "beside Bun", _TICK % "Bun"),
    *_capacity("WebSocket"),
    *_capacity("DTLS"),
    Target("WebSocket player", "24 KiB", _PLAYER + "WebSocket", most=24),
    Target("WebSocket player", "beside both", _MEMORY % "a player", rows=2),
    Target("DTLS player", "85 KiB", _PLAYER + "DTLS", most=85),
    Target("UDP player", "4 KiB", _PLAYER + "UDP", most=4),
    Target("empty daemon", "80 MiB", "memory, empty: LinBound over WebSocket", most=80),
    Target("empty daemon", "beside both", _MEMORY % "empty", rows=2),
    Target("`--help`", "0.2 s", "`linbound --help`", most=0.2),
    Target("start", "1 s", "start to first answer.*", most=1),
    Target("restart, first login", "2 s", "restart with 2,000 .*first login", most=2),
    Target("restart, 2,000 matches", "10 s", "restart with 2,000 .*every match playable", most=10),
    Target("saving, a longer match", "1.3× the CPU", "saving, CPU added: .*", most=1.3),
    Target("ticket logins", "1,000 a second", "logins by ticket.*", 1000),
    Target("password logins", "80% of the hash's rate", "logins by password ÷ .*", 80),
    Target("p99 meanwhile", "30 ms", "round trip during those logins.*", most=30),
    Target("saved results", "500 a second", "results through the daemon", 500),
    Target("pause as 512 matches start", "50 ms", "a tournament's round .*", most=50),
    Target("a page of a million accounts", "1.2× a thousand", "admin accounts, (.*): .*", most=1.2),
    Target("artillery shot", "0.5 ms", _SHOT, most=0.5),
    Target("shot p99", "2 ms", _SHOT, most=2, label="p99"),
    Target("artillery match", "100 KiB", "a match's memory.*", most=100),
    Target("netgame, 500 boards", "half a core", "netgame, 500 full boards.*", most=50),
    Target("chat in a cluster", "1.1× alone", "room chat in a cluster", most=1.1),
]


def table(rows: Sequence[Row], with_unmeasured: bool = True) -> str:
    """Each target with its verdict, in Markdown."""
    lines = ["work | target | measured | verdict", "---|---|---|---"]
    for target in TARGETS:
        shown, verdict = target.judge(rows)
        if shown or with_unmeasured:
            lines.append(" | ".join([target.subject, target.wording, shown, verdict]).rstrip())
    return "\n".join(lines)
