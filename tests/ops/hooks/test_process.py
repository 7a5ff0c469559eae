"""Hooks in real processes, with their timers on a simulated clock."""

import sys
import tomllib

from twisted.internet import reactor
from twisted.internet.task import Clock
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import TestCase

from linbound.client import Refusal
from linbound.hooks import Chat, Login
from linbound.ops.hooks import process
from linbound.ops.hooks.process import HookProcess
from linbound.server.social import screening
from tests.support.daemons import connect_client, scratch_folder, start_daemon, start_match
from tests.support.examples import EXAMPLES
from tests.support.waiting import until


class LoggingTestCase(TestCase):
    def setUp(self):
        self.events = self.enterContext(capturedLogs())

    def logs(self, text):
        return until(lambda: any(text in formatEvent(each) for each in self.events))


class ProcessTests(LoggingTestCase):
    def start(self, target="tests.ops.hooks.faulty:Faulty"):
        self.clock = Clock()
        self.clock.spawnProcess = reactor.spawnProcess
        self.patch(sys, "path", [*sys.path, str(EXAMPLES.parent)])
        self.hook = HookProcess(self.clock, "faulty", target)
        self.hook.start()
        self.addCleanup(self.hook.stop)

    def check(self, text):
        return self.hook.check("check_chat", Chat("ann", "room", text))

    async def test_mistakes_allow_and_are_logged(self):
        self.start()
        verdicts = [await each for each in [*map(self.check, ("raise", "é", "true"))]]
        self.assertEqual(verdicts, [None, "not é", None])
        for text in "SystemExit: no good", "must return None or a sentence", "on_logon will not":
            await self.logs(text)

    async def test_crash(self):
        self.start()
        self.assertIsNone(await self.check("crash"))
        self.assertIsNone(self.successResultOf(self.check("this")))
        self.clock.advance(process.FIRST_RESTART_SECONDS)
        self.assertEqual(await self.check("this"), "not this")

    async def test_spinning(self):
        """Nobody waits twice, news is bounded, and in the end the hook is replaced."""
        self.patch(process, "MOST_WAITING", 2)
        self.start()
        for _ in range(3):
            self.hook.tell("on_login", Login("ann", False))
        await self.logs("2 calls behind")
        await self.check("this")
        waiting = self.check("spin"), self.check("that")
        self.clock.advance(process.CHECK_SECONDS)
        for verdict in *waiting, self.check("more"):
            self.assertIsNone(self.successResultOf(verdict))
        self.clock.advance(process.STUCK_SECONDS)
        await self.logs("will be started again")
        self.clock.advance(process.FIRST_RESTART_SECONDS)
        self.assertEqual(await self.check("this"), "not this")

    async def test_not_a_hook(self):
        self.start("json:JSONDecoder")
        self.assertIsNone(await self.check("this"))
        await self.logs("is not a subclass of linbound.hooks.Hook")


class ExampleTests(LoggingTestCase):
    def install(self):
        source, folder = EXAMPLES / "manners", scratch_folder(self)
        groups = tomllib.loads((source / "pyproject.toml").read_text())["project"]["entry-points"]
        [(group, entries)] = groups.items()
        (record := folder / "manners-1.0.dist-info").mkdir()
        (record / "METADATA").write_text("Name: manners")
        (record / "entry_points.txt").write_text(f"[{group}]\nmanners = {entries['manners']}")
        self.patch(sys, "path", [*sys.path, str(folder), str(source)])

    async def test_manners(self):
        self.install()
        self.patch(process, "CHECK_SECONDS", 60)
        self.patch(screening, "PATIENCE_SECONDS", 60)
        port = start_daemon(self).linbound.listeners.port
        with self.assertRaisesRegex(Refusal, "one of the staff's"):
            await connect_client(self, port, "TheAdmin")
        ann, bob = [await connect_client(self, port, name) for name in ("ann", "bob")]
        with self.assertRaisesRegex(Refusal, "keep links out"):
            await ann.say("see www.example.org", "SERVER")
        await start_match(ann, bob)
        await bob.leave_room()
        await self.logs("Hook manners: ann has won 1 in a row")
