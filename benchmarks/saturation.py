"""Keeps a server busy even if it is faster than the generator."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack

from benchmarks.report import Result, median_cost
from benchmarks.servers import Server
from benchmarks.workloads import Cost

SATURATED = 0.9
_TRIAL_SECONDS = 0.5
_MOST_SPINNERS = 3
_SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10000))"


def saturated_cost(server: Server, work: Callable[[float], Cost], seconds: float) -> Result:
    """The cost of closed-loop work, with a note if the server did not always have some.

    Processes that only spin are put on the server's core until the generator keeps up with it.
    They take its time but hardly its caches, so its CPU time for a message means the same.
    """
    cores, spinners = os.sched_getaffinity(0), 0
    *ours, theirs = sorted(cores)
    with ExitStack() as stack:
        for pid in 0, server.pid:
            stack.callback(os.sched_setaffinity, pid, cores)
        while ours and spinners < _MOST_SPINNERS and work(_TRIAL_SECONDS).busy < SATURATED:
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", _SPIN]))
            stack.callback(spinner.kill)
            spinners += 1
            for pid, allowed in (spinner.pid, [theirs]), (server.pid, [theirs]), (0, ours):
                os.sched_setaffinity(pid, allowed)
        costs: list[Cost] = []

        def run() -> Cost:
            costs.append(work(seconds))
            return costs[-1]

        result = median_cost(run)
    notes = result.notes
    if spinners:
        notes += f"; held to 1/{spinners + 1} of a core for the generator, which adds latency"
    if (busy := min(cost.busy for cost in costs)) < SATURATED:
        notes += f"; not saturated: it had work for {busy:.0%} of the time"
    return result._replace(notes=notes)
