"""Runs one trial, prints its figures, and exits with 1 if a promise was broken."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from twisted.internet.task import react
from twisted.logger import LogEvent, LogLevel, eventAsText, globalLogBeginner

from benchmarks.trials.flood import flood
from benchmarks.trials.kills import kills
from benchmarks.trials.soak import soak
from benchmarks.trials.troubles import Troubles

_TRIALS = (
    (soak, "--minutes", float, 20),
    (kills, "--rounds", int, 100),
    (flood, "--seconds", float, 60),
)


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < inf:
            raise ArgumentTypeError("must be above 0")
        return value

    return number


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m benchmarks.trials", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for trial, option, kind, default in _TRIALS:
        command = commands.add_parser(trial.__name__, help=trial.__doc__)
        command.set_defaults(trial=trial)
        command.add_argument(
            option,
            dest="length",
            metavar="N",
            type=_positive(kind),
            default=default,
            help="default %(default)s",
        )
    return parser


def _note_error(troubles: Troubles, event: LogEvent) -> None:
    if event["log_level"] in (LogLevel.error, LogLevel.critical):
        troubles.note(f"a client logged: {eventAsText(event, includeTimestamp=False)}")


async def _run(reactor: Any, trial: Any, length: float) -> None:
    troubles = Troubles()
    observer: Any = partial(_note_error, troubles)
    globalLogBeginner.beginLoggingTo([observer], redirectStandardIO=False)
    await troubles.watch(trial(reactor, length, troubles))
    for trouble, times in troubles.counts.most_common():
        print(f"BROKEN ({times}×): {trouble}")
    if troubles.counts:
        raise SystemExit(1)
    print("Every promise was kept.")


if __name__ == "__main__":
    arguments = _parser().parse_args()
    react(_run, [arguments.trial, arguments.length])
