"""A daemon that runs for years: its log, reloads, the machine's limits and the files in etc/."""

import json
import os
import re
import resource
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from twisted.trial.unittest import SkipTest, TestCase

from linbound.client import Carrier, Refusal, Trust
from linbound.deployment import deployment_files
from linbound.net.drops import DropReason
from linbound.runtime import capacity
from linbound.wire.community_events import Notice
from tests.ops.metrics.support import fetch, scrape
from tests.support import certificates
from tests.support.daemons import (
    TWISTD,
    Process,
    connect_client,
    isolated_settings,
    require_tool,
    scratch_folder,
    spawn_daemon,
    start_daemon,
    start_match,
)
from tests.support.waiting import until

ETC = Path(__file__).resolve().parents[2] / "etc"
NOBODY = 65534


async def port_of(process, line):
    return int((await process.expect(rf"{line} \S+:(\d+)\s"))[1])


class LogTests(TestCase):
    async def test_quiet(self):
        """The start ends with the address to open, and players and Twisted add nothing."""
        daemon = await spawn_daemon(self, scratch_folder(self), "web.enabled=yes")
        await start_match(*[await connect_client(self, daemon.port, n) for n in ("ann", "bob")])
        await daemon.stop()
        self.assertRegex(daemon.output, r"\A\S+ \S+ linbound \d")
        self.assertRegex(daemon.output, r"To play, open http://\S+\n\S+ \S+ Stopping\n\Z")
        self.assertNotRegex(daemon.output, "(?i)starting|factory")

    async def test_json(self):
        """With `as_json` every line is an object that holds the message's values."""
        command = [*TWISTD, "--logger=linbound.logs.as_json"]
        daemon = await spawn_daemon(self, scratch_folder(self), command=command)
        await daemon.stop()
        records = map(json.loads, daemon.output.splitlines())
        (record,) = (each for each in records if "listens on UDP" in each["message"])
        self.assertEqual(record["level"], "info")
        self.assertEqual(record["fields"]["at"], f"127.0.0.1:{daemon.port}")

    async def test_log_file(self):
        """twistd's own --logfile is obeyed."""
        log = scratch_folder(self) / "log"
        settings = [f"--set={each}" for each in isolated_settings(log.parent)]
        daemon = Process(self, [*TWISTD, f"--logfile={log}", "linbound", "-c", ETC, *settings])
        await until(lambda: log.exists() and "listens on UDP" in log.read_text())
        self.assertEqual(daemon.output, "")


class ReloadTests(TestCase):
    async def start(self, text, *overrides, **options):
        self.ini = scratch_folder(self) / "linbound.ini"
        self.ini.write_text(text)
        settings = [f"--set={each}" for each in isolated_settings(self.ini.parent, *overrides)]
        self.daemon = Process(self, [*TWISTD, "linbound", "-c", self.ini, *settings], **options)
        self.port = int((await self.daemon.expect(r"listens on UDP \S+:(\d+);"))[1])

    async def reload(self, text, outcome="Reloaded.*\n"):
        self.ini.write_text(text)
        self.daemon.output = ""
        self.daemon.transport.signalProcess(signal.SIGHUP)
        await self.daemon.expect(outcome)

    async def test_limits(self):
        """New limits hold for newcomers and for those who are connected."""
        await self.start("[limits]\nchats_per_second = 1000")
        ann = await connect_client(self, self.port, "ann")
        await ann.create_room("arena")
        for number in range(20):
            await ann.say(f"line {number}")
        await self.reload("[limits]\nchats_per_second = 1\naccounts_per_hour = 1")
        self.assertIn("limits.accounts_per_hour, limits.chats_per_second", self.daemon.output)
        with self.assertRaises(Refusal):
            for number in range(20):
                await ann.say(f"more {number}")
        await connect_client(self, self.port, "bob")
        with self.assertRaisesRegex(Refusal, "Too many new accounts"):
            await connect_client(self, self.port, "cat")

    async def test_broken_file(self):
        """A file with a mistake is logged, and even its good lines change nothing."""
        await self.start("")
        broken = "[limits]\naccounts_per_hour = 1\nchat_per_second = 1"
        await self.reload(broken, "ERROR: Keeping the old settings.*did you mean chats_per_second")
        for name in "ann", "bob":
            await connect_client(self, self.port, name)

    async def test_needs_restart(self):
        """Other settings are named, without their values, until they are put back."""
        await self.start("")
        for _ in range(2):
            await self.reload("[daemon]\nname = Other\ndatabase = postgresql://u:secret@db/games")
            self.assertIn("Restart to apply daemon.name, daemon.database\n", self.daemon.output)
            self.assertNotIn("secret", self.daemon.output)
        await self.reload("")
        self.assertNotIn("Restart", self.daemon.output)

    async def test_files_and_motd(self):
        """The day's message and a newly named file need no restart."""
        await self.start("")
        self.ini.with_name("figures").write_text("[mobiles tank]\nlife = 1234")
        await self.reload("[community]\nmotd = Cup at eight\n[battle]\nbalance = figures")
        self.assertIn("changed: battle.balance, community.motd, the balance\n", self.daemon.output)
        self.assertNotIn("Restart", self.daemon.output)
        ann = await connect_client(self, self.port)
        await ann.log_in_as_guest("ann")
        self.assertEqual((await ann.next_event(Notice)).text, "Cup at eight")
        self.assertEqual((await ann.arsenal())[0].life, 1234)

    async def test_closed_terminal(self):
        """The SIGHUP of a terminal that closes stops the daemon in good order."""
        await self.start("", pty=True)
        ann = await connect_client(self, self.port, "ann")
        await self.reload("")
        await ann.ping()
        self.daemon.transport.loseConnection()
        await self.daemon.wait()
        self.assertFalse((self.ini.parent / "linbound.sqlite3-wal").exists())

    async def test_renewal(self):
        """What certbot's hook delivers is served to new clients, while old ones play on."""
        folder = scratch_folder(self)
        pem, old, new = folder / "server.pem", certificates.issue(), certificates.issue()
        await self.run_hook(old, pem)
        self.assertEqual(stat.S_IMODE(pem.stat().st_mode), 0o640)
        await self.start("", f"tls.certificate={pem}", f"tls.private_key={pem}")
        tls_port = await port_of(self.daemon, "listens on TLS")
        ways = (self.port, Carrier.DTLS), (tls_port, Carrier.TLS)

        async def connect_both(pair, *names):
            trust = Trust(fingerprint=pair.fingerprint, pins=folder / "pins")
            return [
                await connect_client(self, port, name, carrier=carrier, trust=trust)
                for (port, carrier), name in zip(ways, names, strict=True)
            ]

        players = await connect_both(old, "ann", "bob")
        connections = [each.connection for each in players]
        await start_match(*players)
        await self.run_hook(new, pem)
        await self.reload("")
        await connect_both(new, "cat", "dan")
        for player in players:
            await player.say("still here")
        self.assertEqual([each.connection for each in players], connections)

    async def test_failed_renewal(self):
        """A hook that finds no key fails, and leaves the old file and nothing else."""
        pem = scratch_folder(self) / "server.pem"
        pem.write_text("old")
        hook = self.hook(scratch_folder(self), pem)
        self.assertEqual(await hook.wait(), 1)
        self.assertEqual((list(pem.parent.iterdir()), pem.read_text()), ([pem], "old"))

    def hook(self, lineage, pem):
        names = {"RENEWED_LINEAGE": lineage, "LINBOUND_PEM": pem, "LINBOUND_GROUP": os.getgid()}
        return Process(self, [ETC / "certbot-hook"], env={k: str(v) for k, v in names.items()})

    async def run_hook(self, pair, pem):
        lineage = scratch_folder(self)
        (lineage / "fullchain.pem").write_bytes(certificates.chain_pem(pair))
        (lineage / "privkey.pem").write_bytes(certificates.key_pem(pair))
        hook = self.hook(lineage, pem)
        self.assertEqual(await hook.wait(), 0, hook.output)


class CapacityTests(TestCase):
    async def start(self, soft, hard):
        command = [require_tool("prlimit"), f"--nofile={soft}:{hard}", *TWISTD]
        overrides = "web.enabled=yes", "metrics.port=0"
        daemon = await spawn_daemon(self, scratch_folder(self), *overrides, command=command)
        self.metrics = await port_of(daemon, "metrics listens on HTTP")
        self.tcp_ports = [await port_of(daemon, f"listens on {each}") for each in ("TLS", "HTTPS")]
        return daemon

    def open_sockets(self, count):
        sockets = [
            socket.create_connection(("127.0.0.1", self.tcp_ports[number % 2]))
            for number in range(count)
        ]
        for each in sockets:
            self.addCleanup(each.close)
            each.setblocking(False)
        return sockets

    def count_closed(self, sockets):
        def is_closed(tcp):
            try:
                return not tcp.recv(1)
            except BlockingIOError:
                return False

        return sum(map(is_closed, sockets))

    async def test_descriptors(self):
        """The limit is raised, TLS and web share what it leaves, and DTLS is not held to that."""
        hard = capacity.SPARE_DESCRIPTORS + 30
        daemon = await self.start(64, hard)
        self.assertEqual(resource.prlimit(daemon.transport.pid, resource.RLIMIT_NOFILE)[0], hard)
        self.assertIn("TCP connections are capped at 30,", daemon.output)
        sockets = self.open_sockets(50)
        await until(lambda: self.count_closed(sockets) == 20)
        await connect_client(self, daemon.port, "ann", carrier=Carrier.DTLS)
        values = await scrape(self.metrics)
        self.assertEqual(values["tcp_connections"], 30)
        self.assertEqual(values[f"drops_total {DropReason.TOO_MANY_CONNECTIONS}"], 20)

    async def test_no_descriptor_left(self):
        """With none left, connections are shed instead of left waiting, and the store works."""
        daemon = await self.start(1000, 1000)
        await connect_client(self, daemon.port, "ann")
        pid = daemon.transport.pid
        highest = max(int(each.name) for each in Path(f"/proc/{pid}/fd").iterdir())
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (highest + 2, 1000))
        sockets = self.open_sockets(40)
        await until(lambda: self.count_closed(sockets) >= 30)
        await connect_client(self, daemon.port, "bob")
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (1000, 1000))
        self.assertEqual(await fetch(self.metrics, "/health"), (200, "ok\n"))

    def test_memory(self):
        """A control group's limit lowers the cap on encrypted peers."""
        self.patch(capacity, "cgroup_limits", lambda: [170 << 20])
        self.assertEqual(start_daemon(self).limiter.capacity.most, 1024)
        self.assertEqual(
            start_daemon(self, "limits.encrypted_connections=9").limiter.capacity.most, 9
        )

    def test_control_groups(self):
        """Limits are read from both versions of cgroups, and from parents."""
        root = scratch_folder(self)
        self.assertEqual(list(capacity.cgroup_limits(root)), [])
        for name, text in {
            "proc/self/cgroup": "4:memory:/box\n3:cpu:/other\n0::/system.slice/linbound.service\n",
            "sys/fs/cgroup/memory/box/memory.limit_in_bytes": "100\n",
            "sys/fs/cgroup/system.slice/linbound.service/memory.max": "max\n",
            "sys/fs/cgroup/system.slice/linbound.service/memory.high": "200\n",
            "sys/fs/cgroup/system.slice/memory.max": "300\n",
        }.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        self.assertEqual(list(capacity.cgroup_limits(root)), [100, 200, 300])


class UnitTests(TestCase):
    def setUp(self):
        self.folder = scratch_folder(self)
        text = deployment_files()["linbound.service"]
        self.unit = self.folder / "linbound.service"
        self.unit.write_text(text.replace("/etc/linbound", str(self.folder)))

    def analyze(self, *arguments):
        command = [require_tool("systemd-analyze"), *arguments, self.unit]
        return subprocess.run(command, capture_output=True, text=True)

    def test_verify(self):
        """systemd accepts the unit without a remark."""
        outcome = self.analyze("verify")
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        self.assertNotIn("linbound.service", outcome.stderr)

    def test_exposure(self):
        """systemd rates the unit's exposure at 2 of 10, or less."""
        outcome = self.analyze("security", "--offline=true", "--threshold=20")
        self.assertEqual(outcome.returncode, 0, outcome.stdout)

    async def test_commands(self):
        """The unit's commands start a daemon that says it is ready, and check its settings."""
        (self.folder / "linbound.ini").touch()
        start, check, _ = re.findall(r"^Exec\w+=(.*)", self.unit.read_text(), re.MULTILINE)
        systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.addCleanup(systemd.close)
        systemd.bind("")  # The kernel picks an abstract name.
        systemd.settimeout(30)
        settings = [f"--set={each}" for each in isolated_settings(self.folder)]
        environment = {"NOTIFY_SOCKET": f"@{systemd.getsockname()[1:].decode()}"}
        daemon = Process(self, [*start.split(), *settings], env=environment)
        await daemon.expect(r"(?m)^<6>linbound listens on UDP")
        self.assertEqual(systemd.recv(64), b"READY=1")
        command, *arguments = check.split()
        self.assertEqual(await Process(self, [command, *settings, *arguments]).wait(), 0)

    async def test_unprivileged(self):
        """The unit's command serves as a user who can write only to the state folder."""
        identity = f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--no-new-privs"
        as_nobody = [require_tool("setpriv"), *identity]
        reading = [*as_nobody, "test", "-x", sys.executable, "-a", "-r", capacity.__file__]
        if os.geteuid() != 0 or subprocess.run(reading).returncode:
            raise SkipTest("needs root, and an installation that other users can read")
        state = Path(self.enterContext(TemporaryDirectory(dir="/tmp")))
        (state / "linbound.ini").touch()
        os.chown(state, NOBODY, NOBODY)
        start = re.search(r"^ExecStart=(.*)", self.unit.read_text(), re.MULTILINE)[1]
        command = start.replace(str(self.folder), str(state)).split()
        settings = [f"--set={each}" for each in isolated_settings(state)]
        daemon = Process(self, [*as_nobody, *command, *settings], cwd="/")
        port = int((await daemon.expect(r"linbound listens on UDP \S+:(\d+);"))[1])
        await start_match(*[await connect_client(self, port, name) for name in ("ann", "bob")])
        await daemon.stop(signal.SIGTERM)
        self.assertEqual({line[:3] for line in daemon.output.splitlines()}, {"<6>"}, daemon.output)
        self.assertEqual((state / "linbound.sqlite3").stat().st_uid, NOBODY)
