import json
import os
import signal
import sqlite3
import sys
import time
from contextlib import closing
from dataclasses import replace

from twisted.internet.threads import deferToThread
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import SkipTest

from linbound.client import Refusal
from linbound.ops.admin import control, sessions
from linbound.store.database import FILE_NAME
from linbound.wire.codes import Status
from linbound.wire.community_events import Notice
from tests.ops.admin.support import PASSWORD, HostTestCase
from tests.support.daemons import Process, connect_client, spawn_daemon, start_match
from tests.support.waiting import until


class RunningTests(HostTestCase):
    def setUp(self):
        super().setUp()
        self.start()

    async def assert_refused(self, status, attempt):
        with self.assertRaises(Refusal) as caught:
            await attempt
        self.assertEqual(caught.exception.status, status)

    async def test_status(self):
        """Status counts players, rooms and matches, and names the state folder."""
        await start_match(*await self.guests("ann", "bob"))
        status = await self.admin("status")
        counts = [status[name] for name in ("players", "rooms", "matches", "draining", "pid")]
        self.assertEqual(counts, [2, 1, 1, False, os.getpid()])
        self.assertIn(str(self.folder), (await self.shell("admin", "status")).stdout)

    async def test_who(self):
        """Who lists everyone, over several turns of the reactor, or by name, or by room."""
        self.patch(sessions, "ROWS_PER_TURN", 2)
        _, bob, _ = await self.guests("Ann", "bob", "Joanna")
        await bob.create_room("den")
        for arguments, logins in [
            ((), ["Ann", "bob", "Joanna"]),
            (("ANN",), ["Ann", "Joanna"]),
            (("--room=1",), ["bob"]),
        ]:
            self.assertEqual([row["login"] for row in await self.admin("who", *arguments)], logins)
        self.assertIn("no such room", await self.refusal("admin", "who", "--room=2"))

    async def test_rooms(self):
        """Rooms are listed with their members, and their names cannot steer a terminal."""
        [ann] = await self.guests("ann")
        await ann.create_room("[red]a\u200bb", "s3cret")
        [room] = await self.admin("rooms")
        self.assertEqual((room["name"], room["members"]), ("[red]a\u200bb", ["ann"]))
        table = (await self.shell("admin", "rooms")).stdout
        self.assertIn("[red]a\\u200bb", table)
        self.assertNotIn("s3cret", table + str(room))

    async def test_add_user(self):
        """A password is a line of standard input, however it ends, and may not be short."""
        await self.admin("add-user", "ann", "--role=admin", stdin=f"\ufeff{PASSWORD}\r\n")
        ann = await self.log_in("ann")
        await ann.until(lambda: ann.role == "admin")
        self.assertIn("taken", await self.refusal("admin", "add-user", "ANN", stdin=PASSWORD))
        self.assertIn("8 to 128", await self.refusal("admin", "add-user", "bob", stdin="short"))

    async def test_prompt(self):
        """At a terminal the password is asked for twice, and is not shown."""
        command = [sys.executable, "-m", "linbound", *self.arguments("admin", "add-user", "ann")]
        process = Process(self, command, pty=True)
        for prompt in "Password: ", "confirmation: ":
            await process.expect(prompt)
            process.transport.write(f"{PASSWORD}\n".encode())
        self.assertEqual(await process.wait(), 0, process.output)
        self.assertNotIn(PASSWORD, process.output)
        await self.log_in("ann")

    async def test_reset_password(self):
        """A reset disconnects the account, and ends its old password and its tickets."""
        await self.admin("add-user", "ann", stdin=PASSWORD)
        ann = await self.log_in("ann")
        await self.admin("reset-password", "ann", stdin="another password")
        self.assertEqual(await self.admin("who"), [])
        await self.assert_refused(Status.FORBIDDEN, self.log_in("ann"))
        thief = await connect_client(self, self.port)
        await self.assert_refused(Status.FORBIDDEN, thief.log_in_by_ticket("ann", ann.ticket))
        await self.log_in("ann", "another password")

    async def test_role(self):
        """A role takes effect at once."""
        await self.admin("add-user", "ann", stdin=PASSWORD)
        ann = await self.log_in("ann")
        await self.admin("role", "ann", "moderator")
        self.assertEqual([entry.action for entry in await ann.audit_log()], ["role", "add user"])

    async def test_kick(self):
        """A kicked player is told why."""
        [ann] = await self.guests("ann")
        await self.admin("kick", "ann", "calm down")
        self.assertIn("calm down", (await ann.next_event(Notice)).text)
        self.assertEqual(await self.admin("who"), [])

    async def test_mute(self):
        """A mute lasts for the time given, or until it is undone."""
        [ann] = await self.guests("ann")
        await self.admin("mute", "ann", "spam", "--for=2h")
        await self.assert_refused(Status.BANNED, ann.say("hi"))
        [mute] = await self.admin("bans")
        self.assertEqual((mute["measure"], mute["until"] - mute["since"]), ("mute", 7200))
        await self.admin("unmute", "ann")
        await ann.say("hi")

    async def test_ban(self):
        """An account or an address is kept out until its ban is undone."""
        await self.admin("add-user", "ann", stdin=PASSWORD)
        for target in ["ann"], ["--address", "127.0.0.0/24"]:
            await self.admin("ban", *target, "cheating")
            await self.assert_refused(Status.BANNED, self.log_in("ann"))
            await self.admin("unban", *target)
            await self.log_in("ann")

    async def test_shorten(self):
        """A ban for good gives way to a shorter one only with --shorten."""
        await self.guests("ann")
        await self.admin("ban", "ann", "cheating")
        refused = await self.shell("admin", "ban", "ann", "spam", "--for=1h", status=1)
        self.assertIn("ask to shorten it", refused.stderr)
        self.assertEqual([row["until"] for row in await self.admin("bans")], [0])
        await self.admin("ban", "ann", "on appeal", "--for=1h", "--shorten")
        [ban] = await self.admin("bans")
        self.assertEqual(ban["until"] - ban["since"], 3600)

    async def test_addresses(self):
        """Accounts that share an address are listed."""
        await self.guests("ann", "bob")
        rows = await self.admin("addresses", "ann")
        self.assertEqual({row["login"] for row in rows}, {"ann", "bob"})

    async def test_last_seen_at_shutdown(self):
        """When a player was last heard from is on disk once the daemon has stopped."""
        [ann] = await self.guests("ann")
        later = time.time() + 3600
        self.patch(
            self.daemon.linbound.server.last_seen,
            "_backend",
            replace(self.daemon.linbound.server.backend, wall_time=lambda: later),
        )
        await ann.say("hi")
        await self.daemon.stopService()
        [row] = await self.admin("addresses", "ann")
        self.assertApproximates(row["last_seen"], later, 60)

    async def test_reports(self):
        """A report is listed, read with its chat, and closed."""
        ann, bob = await self.guests("ann", "bob")
        await ann.say("you smell")
        await bob.report("ann", "rude")
        self.assertEqual([row["reason"] for row in await self.admin("reports")], ["rude"])
        self.assertIn("you smell", (await self.shell("admin", "reports", 1)).stdout)
        await self.admin("close-report", 1, "warned")
        self.assertEqual(await self.admin("reports"), [])

    async def test_announce_and_audit(self):
        """Announcements reach players, and the audit log lists more than a page of them."""
        [ann] = await self.guests("ann")
        for number in range(23):
            await self.admin("announce", "round", number)
        self.assertEqual((await ann.next_event(Notice)).text, "round 0")
        details = [entry["detail"] for entry in await self.admin("audit", "--limit=22")]
        self.assertEqual(details, [f"round {number}" for number in range(22, 0, -1)])

    async def test_invite(self):
        """A code admits one person to a server that needs one."""
        await self.daemon.stopService()
        self.start("community.registration=invitation")
        code = (await self.admin("invite", "--for=1d"))["code"]
        await (await connect_client(self, self.port)).register("ann", PASSWORD, code)
        await self.log_in("ann")

    async def test_export_and_delete(self):
        """An account is exported, and is deleted only after a yes."""
        await self.guests("ann")
        await self.shell("admin", "delete", "ann", stdin="n\n", status=1)
        self.assertEqual(
            (await self.admin("export", "ann"))["addresses"][0]["address"], "127.0.0.1"
        )
        await self.admin("delete", "ann", "--yes")
        self.assertEqual(await self.admin("who"), [])
        self.assertIn("no player of that name", await self.refusal("admin", "export", "ann"))

    async def test_bad_input(self):
        """A mistake gets one line and the right exit status, and changes nothing."""
        await self.guests("ann")
        for status, words, arguments in [
            (2, "30m or 7d", ["ban", "ann", "x", "--for=7"]),
            (1, "ten years", ["ban", "ann", "x", "--for=11y"]),
            (1, "no player of that name", ["ban", "a\udcffn", "x"]),
            (1, "not an IP address", ["ban", "ann", "x", "--address"]),
            (1, "control character", ["announce", "\x1b[2J"]),
        ]:
            self.assertIn(words, await self.refusal("admin", *arguments, status=status))
        self.assertEqual(await self.admin("audit"), [])

    async def test_bad_request(self):
        """A request that the daemon does not understand is refused without being quoted."""
        for command, arguments in ("nosuch", {}), ("add-user", {"password": "s3cret"}), (1, []):
            with self.assertRaises(control.CommandFailed) as caught:
                await deferToThread(control.ask, self.folder, command, arguments)
            self.assertNotIn("s3cret", str(caught.exception))


class SocketTests(HostTestCase):
    async def test_long_path(self):
        """The socket works in a folder of any depth, is private, and goes with the daemon."""
        if sys.platform != "linux":
            raise SkipTest("needs Linux")
        self.folder /= "deep" * 40
        self.start()
        self.assertEqual(await self.admin("who"), [])
        path = self.folder / control.SOCKET_NAME
        self.assertEqual(path.stat().st_mode & 0o777, 0o600)
        await self.daemon.stopService()
        self.assertFalse(path.exists())

    async def test_stale(self):
        """After kill -9 the daemon counts as stopped, and the next one takes the socket over."""
        process = await spawn_daemon(self, self.folder)
        await until((self.folder / control.SOCKET_NAME).exists)
        await process.stop(signal.SIGKILL)
        await self.refusal("admin", "status", status=3)
        self.assertEqual(await self.admin("bans"), [])
        self.start()
        self.assertEqual(await self.admin("who"), [])

    async def test_no_unix_sockets(self):
        """Without Unix sockets the daemon says so, and no command works behind its back."""
        self.patch(control, "HAS_UNIX_SOCKETS", False)
        with capturedLogs() as events:
            self.start()
        self.assertIn("No Unix sockets", "".join(map(formatEvent, events)))
        self.assertIn("stop it first", await self.refusal("admin", "bans"))


class StoppedTests(HostTestCase):
    async def test_accounts(self):
        """Commands on accounts work on a stopped daemon's database, and name its folder."""
        self.start()
        await self.daemon.stopService()
        result = await self.shell("admin", "add-user", "ann", stdin=PASSWORD)
        self.assertIn(str(self.folder), result.stderr)
        await self.admin("reset-password", "ann", stdin="another password")
        await self.admin("role", "ann", "admin")
        await self.admin("add-user", "bob", stdin=PASSWORD)
        await self.admin("ban", "bob", "cheating")
        self.assertEqual((await self.admin("export", "bob"))["bans"][0]["reason"], "cheating")
        await self.admin("delete", "bob", "--yes")
        self.assertIn("no player of that name", await self.refusal("admin", "role", "bob", "admin"))
        self.start()
        self.assertEqual(len(await (await self.log_in("ann", "another password")).audit_log()), 7)

    async def test_needs_daemon(self):
        """Commands about those online exit with 3."""
        for command in "status", "who", "rooms", "kick ann x", "announce x", "drain":
            message = await self.refusal("admin", *command.split(), status=3)
            self.assertIn(str(self.folder), message)

    async def test_nothing_made(self):
        """With the wrong state folder, neither it nor a database is made."""
        parent = self.folder
        for self.folder in parent, parent / "missing":
            for command in "admin add-user ann", "admin bans", "backup":
                message = await self.refusal(*command.split(), stdin=PASSWORD)
                self.assertIn(f"no database at {self.folder}", message)
        self.assertEqual(list(parent.iterdir()), [])


class DrainTests(HostTestCase):
    async def test_called_off_and_then_cut_short(self):
        process = await spawn_daemon(self, self.folder)
        self.port = process.port
        ann, bob = await self.guests("ann", "bob")
        await start_match(ann, bob)
        arguments = self.arguments("admin", "drain", "--wait")
        waiter = Process(self, [sys.executable, "-m", "linbound", *arguments])
        await ann.next_event(Notice)
        await self.admin("drain", "--cancel")
        self.assertEqual(await waiter.wait(), 1)
        self.assertIn("called off", waiter.output)
        await self.admin("drain", "--deadline", "1s")
        self.assertEqual(await process.wait(), 0)
        self.assertIn("matches to save: 1", process.output)

    async def test_drain(self):
        """The match under way ends and is stored, no other starts, and the daemon exits with 0."""
        process = await spawn_daemon(self, self.folder)
        self.port = process.port
        ann, bob, cat = await self.guests("ann", "bob", "cat")
        await start_match(ann, bob)
        arguments = self.arguments("admin", "drain", "--wait", "--json")
        waiter = Process(self, [sys.executable, "-m", "linbound", *arguments])
        self.assertIn("shut down", (await cat.next_event(Notice)).text)
        with self.assertRaises(Refusal):
            await cat.play_computer()
        self.assertTrue((await self.admin("status"))["draining"])
        await bob.leave_room()
        self.assertEqual(await waiter.wait(), 0, waiter.output)
        self.assertEqual(json.loads(waiter.output)["matches"], 1)
        self.assertEqual(await process.wait(), 0, process.output)
        with closing(sqlite3.connect(self.folder / FILE_NAME)) as database:
            query = "SELECT login FROM accounts WHERE json_extract(records, '$.linbound[1]') = 1"
            winners = database.execute(query).fetchall()
        self.assertEqual(winners, [("ann",)])
