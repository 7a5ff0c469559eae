"""Runs a hook in a process of its own, where it can hang, spin or crash and harm nobody."""

import json
import os
import sys
from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger, LogLevel
from twisted.python.failure import Failure

from linbound.config.errors import printable
from linbound.net.limits import TokenBucket
from linbound.net.timers import PendingCall
from linbound.ops.hooks import child

CHECK_SECONDS = 2
STUCK_SECONDS = 60
MOST_WAITING = 4096
FIRST_RESTART_SECONDS = 1
_LAST_RESTART_SECONDS = 300
_LONGEST_LINE = 4096
_ANSWERS = 1


class HookProcess(ProcessProtocol):
    """While the hook is down or behind, all is allowed, and news beyond a bound is dropped."""

    _log = Logger(namespace="linbound")

    def __init__(self, reactor: Any, name: str, target: str) -> None:
        self.methods: Collection[str] = child.METHODS  # Until it has said which it has.
        self._reactor = reactor
        self._name = name
        self._target = target
        self._process: Any = None
        self._partial_lines: dict[int, bytes] = {}
        self._verdicts: deque[tuple[float, Deferred[str | None]]] = deque()
        self._overdue = 0  # Checks that nobody waits for any more, and that the hook still owes.
        self._untold = 0
        self._deadline = PendingCall(reactor)
        self._watchdogs = {checks: PendingCall(reactor) for checks in (True, False)}
        self._restart = PendingCall(reactor)
        self._restart_seconds = FIRST_RESTART_SECONDS
        self._started_at = 0.0
        self._stopped: Deferred[None] | None = None
        self._output_lines = TokenBucket(rate=5, burst=200)
        self._complaints = TokenBucket(rate=1 / 60, burst=3)

    def start(self) -> None:
        command = [sys.executable, "-P", "-u", "-m", child.__name__, self._target]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        self._started_at, self._overdue = self._reactor.seconds(), 0
        try:
            self._process = self._reactor.spawnProcess(self, sys.executable, command, environment)
        except OSError as error:
            self._start_later(f"cannot start ({error.strerror})")

    def stop(self) -> Deferred[None]:
        """Give it a moment for what it has been told."""
        self._restart.cancel()
        if self._process is None:
            return succeed(None)
        self._stopped = Deferred()
        self._process.closeStdin()
        self._restart.start(child.GOODBYE_SECONDS + 1, self._kill)
        return self._stopped

    def check(self, method: str, subject: Sequence[object]) -> Deferred[str | None]:
        """Give the hook's refusal, if it has one in time."""
        if self._overdue or not self._takes(method):
            return succeed(None)
        verdict: Deferred[str | None] = Deferred()
        self._verdicts.append((self._reactor.seconds() + CHECK_SECONDS, verdict))
        if len(self._verdicts) == 1:
            self._deadline.start(CHECK_SECONDS, self._give_up_waiting)
        self._send(method, subject)
        return verdict

    def tell(self, method: str, news: Sequence[object]) -> None:
        if not self._takes(method):
            return
        if self._untold >= MOST_WAITING:
            self._complain(f"is {MOST_WAITING} calls behind, and misses the newer ones")
        else:
            self._untold += 1
            self._send(method, news)

    def childDataReceived(self, childFD: int, data: bytes) -> None:
        *lines, rest = (self._partial_lines.get(childFD, b"") + data).split(b"\n")
        self._partial_lines[childFD] = rest[:_LONGEST_LINE]
        for line in lines:
            if childFD == _ANSWERS and line.startswith(b'["'):
                self._answered(*json.loads(line))
            elif self._output_lines.take(self._reactor.seconds()):
                text = printable(line[:_LONGEST_LINE].decode(errors="replace").rstrip())
                self._log.info("Hook {name}: {text}", name=self._name, text=text)

    def processExited(self, reason: Failure) -> None:
        """A process that the hook started may still hold the pipes open."""
        self._restart.start(1, self._process.loseConnection)

    def processEnded(self, reason: Failure) -> None:
        self._process, self._untold, self._partial_lines = None, 0, {}
        for timer in self._restart, *self._watchdogs.values():
            timer.cancel()
        if self._stopped is None:
            self._start_later("has ended")
        self._allow_all()
        if self._stopped is not None:
            self._stopped.callback(None)

    def _takes(self, method: str) -> bool:
        return self._process is not None and self._stopped is None and method in self.methods

    def _send(self, method: str, fields: Sequence[object]) -> None:
        self._process.write(json.dumps([method, fields]).encode() + b"\n")
        if not (watchdog := self._watchdogs[child.is_check(method)]).active():
            watchdog.start(STUCK_SECONDS, self._end_stuck)

    def _answered(self, method: str, value: Any) -> None:
        if method == child.READY:
            self.methods = frozenset(value)
            methods = ", ".join(sorted(value)) or "no methods"
            self._log.info("The hook {name} has {methods}", name=self._name, methods=methods)
        elif not child.is_check(method):
            self._untold -= 1
            self._note_progress(checks=False, more=self._untold)
        elif self._overdue:
            self._overdue -= 1
            self._note_progress(checks=True, more=self._overdue)
        else:
            _, verdict = self._verdicts.popleft()
            self._note_progress(checks=True, more=len(self._verdicts))
            self._deadline.cancel()
            if self._verdicts:
                left = max(0, self._verdicts[0][0] - self._reactor.seconds())
                self._deadline.start(left, self._give_up_waiting)
            verdict.callback(value)

    def _note_progress(self, checks: bool, more: int) -> None:
        self._watchdogs[checks].cancel()
        if more:
            self._watchdogs[checks].start(STUCK_SECONDS, self._end_stuck)

    def _give_up_waiting(self) -> None:
        self._complain(f"took over {CHECK_SECONDS} s to check; all is allowed until it catches up")
        self._allow_all()

    def _allow_all(self) -> None:
        self._deadline.cancel()
        waiting, self._verdicts = self._verdicts, deque()
        self._overdue += len(waiting)
        for _, verdict in waiting:
            verdict.callback(None)

    def _end_stuck(self) -> None:
        self._say(LogLevel.error, f"has been in one call for {STUCK_SECONDS} s")
        self._kill()

    def _kill(self) -> None:
        with suppress(ProcessExitedAlready):
            self._process.signalProcess("KILL")

    def _start_later(self, what: str) -> None:
        if self._reactor.seconds() - self._started_at > _LAST_RESTART_SECONDS:
            self._restart_seconds = FIRST_RESTART_SECONDS
        seconds = self._restart_seconds
        self._restart_seconds = min(4 * seconds, _LAST_RESTART_SECONDS)
        self._say(LogLevel.error, f"{what}, and will be started again in {seconds} s")
        self._restart.start(seconds, self.start)

    def _complain(self, what: str) -> None:
        if self._complaints.take(self._reactor.seconds()):
            self._say(LogLevel.warn, what)

    def _say(self, level: Any, what: str) -> None:
        self._log.emit(level, "The hook {name} {what}", name=self._name, what=what)
