"""The daemon as a host meets it: starting, refusing to start, and surviving its machine."""

import signal
import stat
import sys

from twisted.trial.unittest import TestCase

from linbound.client.greeting import HELLO
from linbound.wire.envelope import decode_datagram
from linbound.wire.match_events import Skipped
from tests.support.daemons import (
    TWISTD,
    connect_client,
    launch_daemon,
    scratch_folder,
    spawn_daemon,
    start_daemon,
    start_match,
)
from tests.support.sockets import Socket

TWIST = [sys.executable, "-m", "twisted", "--log-format=text"]

# twistd, on a machine whose wall clock jumps at each SIGUSR2.
JUMPING_TWISTD = """
import signal, time
real, jumps, offset = time.time, [-3600, 7200], [0]
time.time = lambda: real() + offset[0]
def jump(*_):
    offset[0] += jumps.pop(0)
signal.signal(signal.SIGUSR2, jump)
from twisted.scripts.twistd import run; run()
"""


class StartTests(TestCase):
    async def refusal(self, state, *overrides):
        process = launch_daemon(self, state, *overrides)
        self.assertEqual(await process.wait(), 1)
        self.assertNotIn("Traceback", process.output)
        return process.output

    async def test_twist(self):
        """`twist linbound` serves, says what it read, and keeps its state private."""
        state = scratch_folder(self) / "state"
        daemon = await spawn_daemon(self, state, command=TWIST)
        await connect_client(self, daemon.port, "ann")
        self.assertRegex(daemon.output, r"settings: \S+linbound.ini")
        self.assertEqual(stat.S_IMODE(state.stat().st_mode), 0o700)

    async def test_failure_in_the_background(self):
        """Without -n, a start that fails after the fork still tells the terminal why."""
        state = scratch_folder(self) / "file"
        state.touch()
        process = launch_daemon(self, state, command=[each for each in TWISTD if each != "-n"])
        self.assertEqual(await process.wait(), 1)
        self.assertIn("[daemon] state_dir", process.output)

    async def test_busy_port(self):
        """A port in use stops the start with one line that names the setting."""
        port = Socket(self).port
        self.assertEqual(
            await self.refusal(scratch_folder(self), f"linbound.port={port}"),
            f"linbound: --set: [linbound] port: cannot listen on 127.0.0.1:{port}:"
            " Address already in use\n",
        )

    async def test_unknown_key(self):
        """A misspelt key stops the start with one line that suggests the right one."""
        output = await self.refusal(scratch_folder(self), "linbound.max_player=3")
        self.assertRegex(output, r"\Alinbound: .*max_player.*max_players.*\n\Z")

    async def test_foreign_address(self):
        """An address that the machine lacks is blamed on `interface`."""
        output = await self.refusal(scratch_folder(self), "daemon.interface=203.0.113.9")
        self.assertIn("[daemon] interface", output)

    async def test_state_folder_is_locked(self):
        """A second daemon cannot share the state folder."""
        state = scratch_folder(self)
        await spawn_daemon(self, state)
        self.assertIn("another daemon uses", await self.refusal(state))

    async def test_broken_database(self):
        """A database that cannot be opened is named, and left as it was."""
        state = scratch_folder(self)
        (state / "linbound.sqlite3").write_text("not a database, though long enough" * 50)
        self.assertIn("[daemon] database", await self.refusal(state))
        self.assertIn("not a database", (state / "linbound.sqlite3").read_text())


class RunningTests(TestCase):
    async def test_wall_clock_jumps(self):
        """When the wall clock jumps an hour either way, turns go on and nobody is dropped."""
        command = [sys.executable, "-c", JUMPING_TWISTD, *TWISTD[3:]]
        daemon = await spawn_daemon(
            self, scratch_folder(self), "battle.turn_seconds=0.2", command=command
        )
        ann, bob = [await connect_client(self, daemon.port, name) for name in ("ann", "bob")]
        connection = ann.connection
        await start_match(ann, bob)
        for _ in range(2):
            daemon.transport.signalProcess(signal.SIGUSR2)
            await ann.next_event(Skipped)
            await ann.next_event(Skipped)
        await ann.ping()
        self.assertIs(ann.connection, connection)

    async def test_split_ports(self):
        """`send_port` and `client_port` give the original arrangement of ports."""
        listener = Socket(self)
        daemon = start_daemon(self, "linbound.send_port=0", f"linbound.client_port={listener.port}")
        port = daemon.linbound.listeners.port
        Socket(self).send(HELLO, ("127.0.0.1", port))
        answer, source = await listener.receive()
        self.assertEqual(decode_datagram(answer)[3][0][2], 200)
        self.assertNotEqual(source[1], port)

    async def test_plaintext_refused(self):
        """Where plaintext is not allowed, a hello gets a shorter 3, and the rest get nothing."""
        daemon = start_daemon(self, "daemon.plaintext_from=none")
        server, stranger = ("127.0.0.1", daemon.linbound.listeners.port), Socket(self)
        for datagram in b"\x7bhello\0", b"LB" + bytes(range(24)), b"":
            stranger.send(datagram, server)
        answer, _ = await stranger.ask(HELLO, server)
        token, _, _, (message,) = decode_datagram(answer)
        self.assertEqual((token, message[0], message[2]), (bytes(16), 0, 3))
        self.assertLess(len(answer), 200)
