"""`linbound load`, against daemons on loopback."""

import json
import signal
import sys

from click.testing import CliRunner
from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred
from twisted.trial.unittest import SynchronousTestCase, TestCase

from linbound.cli.main import main
from linbound.client import Carrier, Trust
from linbound.net.route import Route
from linbound.ops.load import player
from linbound.ops.load.crowd import Crowd
from linbound.ops.load.guests import Guest, GuestBook
from linbound.ops.load.report import LoadReport, Timings, advice_on
from tests.support.daemons import Process, scratch_folder, start_daemon
from tests.support.waiting import until
from tests.support.world import logged_in


class CrowdTests(TestCase):
    timeout = 60

    def setUp(self):
        self.patch(player, "THINKING_SECONDS", (0, 0))
        self.book = scratch_folder(self) / "guests.txt"

    async def load(self, daemon, players, done, carrier=Carrier.AUTO):
        """Run a crowd until a condition holds of its tally."""
        trust = Trust(pins=self.book.with_name("pins"))
        route = Route("127.0.0.1", daemon.linbound.listeners.port, carrier, trust)
        tally = LoadReport()
        crowd = Crowd(reactor, route, GuestBook(self.book), tally)
        running = Deferred.fromCoroutine(crowd.run(players, 0, 50))
        await until(lambda: done(tally) or running.called)
        running.cancel()
        await self.assertFailure(running, CancelledError)
        return tally

    async def test_play(self):
        """Players finish matches over DTLS, the odd one against a computer, and all leave."""
        daemon = start_daemon(self, "limits.matches_per_minute=1")
        tally = await self.load(daemon, 3, lambda t: t.matches_finished == t.refusals.total() >= 2)
        self.assertEqual((tally.carriers, tally.matches_started), ({"dtls": 3}, 2))
        [sentence] = tally.refusals
        self.assertIn("matches_per_minute", advice_on(sentence))
        self.assertIsNotNone(tally.round_trips.percentile(50))
        self.assertEqual(logged_in(daemon.linbound.server), {})

    async def test_guests_are_reused(self):
        """A second run makes accounts only for the players that the first did not have."""
        daemon = start_daemon(self)
        await self.load(daemon, 2, lambda tally: tally.online == 2)
        tally = await self.load(daemon, 4, lambda tally: tally.online == 4)
        self.assertEqual(tally.new_guests, 2)
        self.assertEqual(self.book.stat().st_mode & 0o777, 0o600)

    async def test_stale_guests(self):
        """Guests that the server has lost are replaced, without a refusal."""
        self.book.write_text("\ufeffgone ticket\r\nnot a guest's line\n")
        tally = await self.load(start_daemon(self), 2, lambda tally: tally.online == 2)
        self.assertEqual((tally.new_guests, tally.refusals), (2, {}))
        self.assertEqual([line[:4] for line in self.book.read_text().splitlines()], ["load"] * 2)

    async def test_limits(self):
        """A refusal leads to the name of the setting behind it."""
        for setting in (
            "limits.accounts_per_hour=2",
            "limits.connections_per_address=2",
            "linbound.max_players=2",
            "linbound.min_level=9",
            "community.guests=no",
        ):
            self.book.unlink(missing_ok=True)
            daemon = start_daemon(self, setting)
            tally = await self.load(daemon, 3, lambda tally: tally.refusals, Carrier.PLAIN)
            section, name = setting.partition("=")[0].split(".")
            self.assertIn(f"[{section}] {name}", advice_on(next(iter(tally.refusals))))


class CommandTests(TestCase):
    timeout = 60

    def launch(self, daemon, *arguments, pty=False):
        home = str(scratch_folder(self))
        env = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], home)
        env |= {"TERM": "xterm", "TTY_COMPATIBLE": "1" if pty else "0", "PYTHONUTF8": "1"}
        server = f"127.0.0.1:{daemon.linbound.listeners.port}"
        command = [sys.executable, "-m", "linbound", "load", server, *arguments]
        return Process(self, command, env=env, pty=pty)

    async def test_json(self):
        """With --json the output is one document, and a refusal makes the status 1."""
        daemon = start_daemon(self, "linbound.max_players=2")
        load = self.launch(daemon, "--players=3", "--seconds=2", "--json")
        self.assertEqual(await load.wait(), 1, load.output)
        summary = json.loads(load.output)
        self.assertEqual((summary["players_in"], summary["finished"]), (2, True))
        self.assertEqual(summary["refusals"][0]["sentence"], "The server is full.")

    async def test_interrupt(self):
        """Ctrl-C logs everyone out and still gives the summary."""
        daemon = start_daemon(self)
        load = self.launch(daemon, "--players=4", pty=True)
        await load.expect("4 of 4")
        self.assertEqual(await load.stop(signal.SIGINT), 130, load.output)
        self.assertIn("stopped after", load.output)
        self.assertNotIn("Traceback", load.output)
        self.assertEqual(logged_in(daemon.linbound.server), {})

    async def test_turned_away(self):
        """If the first player cannot connect, the command ends with the reason."""
        load = self.launch(start_daemon(self, "daemon.plaintext_from=none"), "--plain")
        self.assertEqual(await load.wait(), 1)
        self.assertEqual(load.output, "Error: Connect with encryption from your address.\n")


class PartsTests(SynchronousTestCase):
    def test_no_default_host(self):
        """The server must be named."""
        result = CliRunner().invoke(main, ["load"])
        self.assertEqual(result.exit_code, 2)
        self.assertIn("Missing argument 'HOST'", result.output)

    def test_percentiles(self):
        """A percentile is the least time that so many of the timings are within."""
        timings = Timings()
        self.assertIsNone(timings.percentile(50))
        for milliseconds in range(100, 0, -1):
            timings.add(milliseconds / 1000)
        self.assertEqual((timings.percentile(50), timings.percentile(99)), (50, 99))

    def test_bottleneck(self):
        """The generator is the bottleneck if it fills its core or its timers are late."""
        late = LoadReport(cpu=0.1)
        self.assertFalse(late.generator_was_bottleneck)
        late.lag.add(0.1)
        self.assertTrue(late.generator_was_bottleneck)
        self.assertTrue(LoadReport(cpu=0.95).generator_was_bottleneck)

    def test_guest_is_kept_at_once(self):
        """A new guest is on disk before the run ends."""
        path = scratch_folder(self) / "guests.txt"
        GuestBook(path).add(Guest("load1", "ticket"))
        self.assertEqual(GuestBook(path).take(), ("load1", "ticket"))
