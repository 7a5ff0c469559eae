"""Samples the daemon's threads with py-spy while a workload runs."""

import signal
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.installing import Unavailable, from_pypi

_LISTED = 25
_setting_up: dict[int, "_Sampler"] = {}


class _Sampler:
    def __init__(self, pid: int, output: Path) -> None:
        py_spy = from_pypi("py-spy==0.4.4") / "bin" / "py-spy"
        self._command = [str(py_spy), "record", f"--pid={pid}", f"--output={output}"]
        self._command += ["--format=raw", "--rate=250", "--function", "--nonblocking"]

    def start(self) -> None:
        self._process = subprocess.Popen(self._command, stdout=subprocess.PIPE)
        assert self._process.stdout is not None
        if not self._process.stdout.readline():
            raise Unavailable("py-spy could not attach; it needs the right to use ptrace")

    def stop(self) -> None:
        self._process.send_signal(signal.SIGINT)
        self._process.communicate()


@contextmanager
def sampling(pid: int, profile: Path) -> Iterator[None]:
    """Add a process's stacks to a file, one a line with its count."""
    with TemporaryDirectory() as folder:
        stacks = Path(folder, "stacks")
        stacks.touch()
        sampler = _setting_up[pid] = _Sampler(pid, stacks)
        sampler.start()
        try:
            yield
        finally:
            _setting_up.pop(pid, None)
            sampler.stop()
            with profile.open("a") as file:
                file.write(stacks.read_text())


def measuring_begins(pid: int) -> None:
    """The first time, throw away the samples of setting up."""
    if sampler := _setting_up.pop(pid, None):
        sampler.stop()
        sampler.start()


def summary(profile: Path) -> Iterator[str]:
    """The functions that were running most often."""
    own, within = Counter[str](), Counter[str]()
    for line in profile.read_text().splitlines():
        stack, _, samples = line.rpartition(" ")
        frames = stack.split(";")
        own[frames[-1]] += int(samples)
        within.update(dict.fromkeys(frames, int(samples)))
    total = own.total()
    yield f"{total:,} samples in {profile}\n itself  with callees"
    for frame, count in own.most_common(_LISTED):
        yield f"{count / total:7.1%} {within[frame] / total:7.1%}  {frame}"
