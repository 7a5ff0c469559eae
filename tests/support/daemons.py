"""Real daemons on loopback, in this process or in one of their own."""

import os
import re
import shutil
import signal
import socket
import sys
from pathlib import Path
from random import Random

from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.protocol import ProcessProtocol
from twisted.trial.unittest import SkipTest

from linbound.client import Trust, connect
from linbound.config import load
from linbound.daemon import Daemon
from linbound.server import service

TWISTD = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()", "-n", "--pidfile="]
EXTRA_SERVICES = ("netgame", "winter", "web")


def require_tool(name):
    """Return a program's path. Without it the test is skipped, except in CI."""
    if path := shutil.which(name):
        return path
    if os.environ.get("LINBOUND_REQUIRE_TOOLS"):
        raise AssertionError(f"{name} is not installed")
    raise SkipTest(f"needs {name}")


def free_tcp_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def scratch_folder(test):
    folder = Path(test.mktemp()).resolve()
    folder.mkdir(parents=True)
    return folder


def isolated_settings(state_dir, *overrides):
    """Overrides that keep a daemon out of the way of any other. Later ones win.

    Extra services are off; `netgame.enabled=yes` turns one on, on ports that the system picks.
    """
    return [
        f"daemon.state_dir={state_dir}",
        "daemon.interface=127.0.0.1",
        "linbound.port=0",
        "linbound.tls_port=0",
        "battle.pace=0",
        "metrics.port=off",
        *(f"{section}.enabled=no" for section in EXTRA_SERVICES),
        *(f"{section}.port=0" for section in EXTRA_SERVICES),
        *(f"{section}.tls_port=0" for section in EXTRA_SERVICES),
        *overrides,
    ]


def _empty_ini(test):
    path = scratch_folder(test) / "linbound.ini"
    path.touch()
    return path


def start_daemon(test, *overrides):
    """Run a daemon in this process until the test ends. Its port is `linbound.listeners.port`.

    Its games are seeded. A test's daemons share the dice, so that no match id comes up twice.
    """
    dice = vars(test).setdefault("_daemons_dice", Random(test.id()))
    test.patch(service, "SystemRandom", lambda: dice)
    settings = isolated_settings(scratch_folder(test), *overrides)
    daemon = Daemon(reactor, load(_empty_ini(test), settings))
    daemon.startService()
    test.addCleanup(lambda: daemon.running and daemon.stopService())
    return daemon


async def connect_client(test, port, guest=None, host="127.0.0.1", **options):
    """Connect a client that is dropped when the test ends, and perhaps log it in as a guest."""
    options.setdefault("trust", Trust(pins=scratch_folder(test) / "pins"))
    client = await connect(reactor, host, port, **options)
    test.addCleanup(client.drop)
    if guest:
        await client.log_in_as_guest(guest)
    return client


async def start_match(owner, *others):
    """Seat clients in one room, start a match, and wait until all know of it."""
    room = await owner.create_room("arena")
    for other in others:
        await other.join_room(room.number)
        await other.take_seat()
    await owner.start_match()
    for other in others:
        await other.until(lambda other=other: other.match)


class Process(ProcessProtocol):
    """A child process, whose output can be awaited. It is killed when the test ends."""

    def __init__(self, test, arguments, cwd=None, env=None, pty=False):
        self.output = ""
        self.status = None
        self._ended = False
        self._waiters = []
        arguments = [str(argument) for argument in arguments]
        # trial's workers have a PYTHONPATH that would lead any child to the checkout.
        environment = {**os.environ, "PYTHONPATH": "", **(env or {})}
        folder = str(cwd or scratch_folder(test))
        reactor.spawnProcess(self, arguments[0], arguments, environment, folder, usePTY=pty)
        test.addCleanup(lambda: Deferred.fromCoroutine(self.stop(signal.SIGKILL)))

    def childDataReceived(self, descriptor, data):
        self.output += data.decode(errors="replace")
        self._wake()

    def processEnded(self, reason):
        self._ended, self.status = True, reason.value.exitCode
        self._wake()

    async def expect(self, pattern):
        """Wait until the output matches."""
        while not (found := re.search(pattern, self.output)):
            if self._ended:
                raise AssertionError(f"ended without {pattern!r}:\n{self.output}")
            await self._change()
        return found

    async def wait(self):
        """Wait for the end, and return the exit status."""
        while not self._ended:
            await self._change()
        return self.status

    async def stop(self, signal_number=signal.SIGTERM):
        if self.transport.pid is not None:
            self.transport.signalProcess(signal_number)
        return await self.wait()

    def _change(self):
        self._waiters.append(Deferred())
        return self._waiters[-1]

    def _wake(self):
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            waiter.callback(None)


def launch_daemon(test, state_dir, *overrides, command=TWISTD, **options):
    """Start `twistd -n linbound` as a process of its own."""
    settings = [f"--set={each}" for each in isolated_settings(state_dir, *overrides)]
    return Process(test, [*command, "linbound", "-c", _empty_ini(test), *settings], **options)


async def spawn_daemon(test, state_dir, *overrides, **options):
    """Like `launch_daemon`, and wait until it listens. The process gets a `port`."""
    process = launch_daemon(test, state_dir, *overrides, **options)
    process.port = int((await process.expect(r"linbound listens on UDP \S+:(\d+)[,;]"))[1])
    return process
