"""Worlds that are killed, and servers that restart."""

import re
import signal
from random import Random

import psycopg
from redis import Redis
from twisted.internet import reactor
from twisted.internet.defer import Deferred, succeed
from twisted.internet.threads import deferToThread

from linbound.client import Disconnected, play_match
from linbound.ops.cluster import bus, election, line, membership
from linbound.store.authority import HOST
from linbound.wire.codes import Status
from linbound.wire.community_events import Location, Measure, Notice
from linbound.wire.lobby_events import Chat
from tests.matrix.test_service import TOKEN, Canned
from tests.ops.cluster.support import (
    NAMES,
    ClusterTestCase,
    befriend,
    closed,
    eventually,
    heard,
    outcome,
    places,
    together,
)
from tests.ops.metrics.support import fetch
from tests.support.daemons import scratch_folder, spawn_daemon, start_match
from tests.support.postgres import postgres
from tests.support.valkey import valkey
from tests.support.waiting import until
from tests.support.world import logged_in


class ProcessTests(ClusterTestCase):
    def spawn(self, name):
        return spawn_daemon(self, scratch_folder(self), *self.shared, f"daemon.name={name}")

    async def test_first_start_and_kill(self):
        """Three first starts share one schema. A killed world's players and name are soon free."""
        self.worlds = ash, birch, cedar = await together(*map(self.spawn, NAMES))
        with psycopg.connect(self.database) as database:
            self.assertEqual(len(database.execute("TABLE alembic_version").fetchall()), 1)
        ann, bob, cat = await self.guests()
        dan = await self.connect(birch, "dan")
        for friend in bob, dan:
            await befriend(ann, friend)

        async def names():
            return [world.name for world in await ann.list_worlds()]

        await eventually(names, list(NAMES))
        await together(birch.stop(signal.SIGKILL), cedar.stop(signal.SIGKILL))
        killed_at = reactor.seconds()
        bob = await self.again(bob, ash)
        await bob.say("made it", "ann")
        self.assertIn("Birch", await names())  # So that login did not wait for the lease.
        cat = await self.again(cat, await self.spawn("Cedar"))
        await cat.say("so did I", "ann")

        await eventually(names, ["Ash", "Cedar"], seconds=killed_at + 15 - reactor.seconds())
        await heard(ann, Location("dan", "offline", 0))
        self.assertEqual(await places(ann), {"bob": ("lobby", ""), "dan": ("offline", "")})
        await ash.stop()
        for world in self.worlds:
            self.assertNotIn(valkey().password, world.output)
            self.assertFalse(re.search("Traceback|#error", world.output), world.output)


class RestartTests(ClusterTestCase):
    def setUp(self):
        super().setUp()
        self.patch(membership, "SETTLING_SECONDS", 0.5)

    def buses(self):
        return {world.cluster.bus.is_up for world in self.worlds}

    async def stop_valkey(self):
        valkey().stop()
        self.addCleanup(lambda: valkey().process.returncode is None or valkey().start())
        await until(lambda: self.buses() == {False})

    async def test_valkey(self):
        """Without Valkey a match ends and no second login gets in; then presence is right again."""
        await self.start_worlds()
        ann, bob, cat = await self.guests()
        dan, eve = await self.connect(self.ash, "dan"), await self.connect(self.birch, "eve")
        fay, gus = await self.connect(self.cedar, "fay"), await self.connect(self.cedar, "gus")
        for friend in bob, eve:
            await befriend(cat, friend)
        await befriend(cat, fay)
        await start_match(ann, dan)
        await self.stop_valkey()

        await self.assert_refused(Status.BUSY, self.again(ann, self.birch))
        await self.assert_refused(Status.BUSY, self.connect(self.birch, "newcomer"))
        await self.assert_refused(Status.BUSY, ann.say("hello?", "bob"))
        bob = await self.again(bob, self.birch)
        await ann.wait_for_match()
        await dan.leave_room()
        await ann.until(lambda: ann.match.results)
        room = await bob.create_room("den")
        await eve.log_out()
        moderation = self.ash.server.moderation
        await moderation.impose(HOST, Measure.BAN, "fay", None, "cheating")
        await moderation.impose(HOST, Measure.MUTE, "bob", None, "loud")
        await moderation.disconnect(HOST, "gus", "go away")

        shown = {"bob": ("lobby", 0), "eve": ("lobby", 0), "fay": ("lobby", 0)}
        cat.listeners.append(
            lambda e: type(e) is Location and shown.update({e.login: (e.place, e.room)})
        )
        valkey().start()
        self.assertEqual([await closed(fay), await closed(gus)], ["kicked", "kicked"])
        self.assertEqual((await bob.next_event(Notice)).kind, "muted")
        wanted = {"bob": ("room", room.number), "eve": ("offline", 0), "fay": ("offline", 0)}
        await eventually(lambda: succeed(shown), wanted)
        await cat.say("back", "ann")
        await heard(ann, Chat("ann", "cat", "back"))
        self.assertEqual((await cat.player_info("ann")).games, 1)
        self.assertEqual(len(await cat.list_worlds()), 3)
        self.assertEqual((await places(cat))["bob"], ("room", "Birch"))

    async def test_health(self):
        """A world that is cut off refuses logins, so it is not healthy."""
        world = self.start_world("Ash", "metrics.port=0")
        self.worlds, ask = [world], lambda: fetch(world.metrics.port, "/health")
        self.assertEqual(await ask(), (200, "ok\n"))
        await self.stop_valkey()
        self.assertEqual(await ask(), (503, "cut off from the cluster\n"))
        valkey().start()
        await eventually(ask, (200, "ok\n"))

    def test_call_hidden(self):
        """The cause of a failed call, which is logged, does not quote the call."""
        stranger = line.Line(self.bus_url, "a")
        self.addCleanup(stranger.close)
        error = self.assertRaises(line.BusDown, stranger.perform, [("tell", {"message": "psst"})])
        self.assertEqual(str(error), "this world's lease has run out")

    async def test_login_before_world_is_back(self):
        """A login made while the account's world is still cut off is the one that stays."""
        await self.start_worlds()
        ann = await self.connect(self.ash, "ann")
        await self.stop_valkey()
        gate, rejoin = Deferred(), self.ash.cluster._rest

        async def held_back(seconds):
            await gate
            await rejoin(seconds)

        self.patch(self.ash.cluster, "_rest", held_back)
        await until(lambda: gate.callbacks)
        valkey().start()
        await until(lambda: self.birch.cluster.bus.is_up)
        later = await self.again(ann, self.birch)
        self.ash.cluster._rest = rejoin
        gate.callback(None)
        self.assertEqual(await closed(ann), "replaced")
        await later.ping()

    async def test_hung(self):
        """While Valkey hangs, a second login is closed and the first stays; queues are bounded."""
        self.patch(line, "TIMEOUT_SECONDS", 1)
        self.patch(bus, "MAX_WAITING_CALLS", 5)
        await self.start_worlds()
        ann, _, cat = await self.guests()
        valkey().process.send_signal(signal.SIGSTOP)
        try:
            for _ in range(7):
                self.cedar.server.router.tell_everyone(Notice("", "", 0).encode())
            self.assertEqual(self.cedar.cluster.bus.trouble, "It does not keep up")
            second = await self.connect(self.birch)
            with self.assertRaises(Disconnected):
                await second.log_in_by_ticket("ann", ann.ticket)
            second.drop()
            self.assertNotIn("ann", logged_in(self.birch.server))
            await ann.ping()
        finally:
            valkey().process.send_signal(signal.SIGCONT)
        await until(lambda: self.buses() == {True})
        await eventually(lambda: outcome(cat.say("back", "bob")), None)

    async def test_flushed(self):
        """A server that forgets everything but stays up is noticed too, as are bad messages."""
        await self.start_worlds()
        ann, bob, _ = await self.guests()
        with Redis.from_url(self.bus_url) as redis:
            for junk in b"\xff", b"1 Told [", b"x Pulse []", b" Nothing []", b"1 Appointed [5]":
                redis.publish(self.ash.cluster.bus.common_channel, junk)
            await bob.say("one", "ann")
            await heard(ann, Chat("ann", "bob", "one"))
            redis.flushdb()
            await until(lambda: redis.hlen("linbound:players") == 3)
        await bob.say("two", "ann")
        await heard(ann, Chat("ann", "bob", "two"))

    async def test_postgresql(self):
        """Matches on three worlds go on without the database, and each is then recorded once."""
        await self.start_worlds()
        owners = await self.guests()
        rivals = await together(*map(self.connect, self.worlds, ["dan", "eve", "fay"]))
        await together(*map(start_match, owners, rivals))
        await deferToThread(postgres().stop)
        try:
            await owners[0].say("still here", "bob")
            await heard(owners[1], Chat("bob", "ann", "still here"))
            games = together(*(play_match(c, Random(1), error=0) for c in (owners[0], rivals[0])))
            await together(*(each.leave_room() for each in rivals[1:]))
            await until(
                lambda: all(w.server.matches._recorder._complained for w in self.worlds), 60
            )
        finally:
            await deferToThread(postgres().start)
        await games
        await together(*(each.until(lambda c=each: c.match.results) for each in owners))
        with psycopg.connect(self.database) as database:
            games = database.execute("SELECT records -> 'linbound' -> 0 FROM accounts")
            self.assertEqual(games.fetchall(), [(1,)] * 6)
            self.assertEqual(database.execute("SELECT count(*) FROM matches").fetchone(), (3,))


class ElectionTests(ClusterTestCase):
    async def test_one_bot(self):
        """One world runs the Matrix bot, and another takes over when it stops or loses its lock."""
        self.patch(election, "CHECK_SECONDS", 0.1)
        token = scratch_folder(self) / "token"
        token.write_text(TOKEN)
        homeserver = Canned(self, 503)
        settings = "enabled=yes", f"homeserver={homeserver.url}", f"access_token_file={token}"
        await self.start_worlds(*(f"matrix.{each}" for each in settings))

        def running():
            found = [w for w in self.worlds if w.getServiceNamed("matrix")._service.running]
            self.assertLess(len(found), 2)
            return found

        [first] = await until(running)
        await until(lambda: homeserver.requests)
        await first.stopService()
        await until(running)
        with psycopg.connect(self.database) as database:
            database.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_database d"
                " ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()"
            )
        await until(lambda: not running())
        await until(running)
