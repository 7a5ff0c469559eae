"""Matches whose world dies."""

import signal

import psycopg

from linbound.client import play_match
from linbound.wire.community_events import Notice
from linbound.wire.game_events import GameInvitation
from tests.ops.cluster.support import ClusterTestCase, together
from tests.support.daemons import scratch_folder, spawn_daemon
from tests.support.examples import examples_environment
from tests.support.postgres import postgres
from tests.support.waiting import until


class AdoptionTests(ClusterTestCase):
    def spawn(self, name):
        settings = *self.shared, f"daemon.name={name}"
        return spawn_daemon(self, scratch_folder(self), *settings, env=examples_environment())

    def query(self, sql):
        with psycopg.connect(self.database) as database:
            return database.execute(sql).fetchall()

    async def begin(self, world):
        """Two players, three moves into a match."""
        ann, bob = await together(self.connect(world, "ann"), self.connect(world, "bob"))
        for client in ann, bob:
            await client.join_queue(game="four")
        await together(ann.wait_for_match(), bob.wait_for_match())
        for client in ann, bob, ann:
            await client.wait_for_turn()
            await client.act("drop", column="4")
        await bob.wait_for_turn()
        self.match_id, self.board = ann.match.id, ann.match.visible
        return ann, bob

    async def arrive(self, client, world):
        client.drop()
        client = await self.again(client, world)
        await until(lambda: client.match and client.match.visible, 30)
        self.assertEqual((client.match.id, client.match.visible), (self.match_id, self.board))
        return client

    async def finish(self, *clients):
        await together(*map(play_match, clients))
        self.assertEqual(self.query("SELECT id FROM matches"), [(self.match_id,)])
        self.assertEqual((await clients[0].career(game="four")).games, 1)

    async def test_killed_world(self):
        """The first player to arrive brings the match along, and the other is shown the way."""
        ash, birch, cedar = await together(*map(self.spawn, ["Ash", "Birch", "Cedar"]))
        ann, bob = await self.begin(ash)
        await ash.stop(signal.SIGKILL)
        bob.drop()
        ann = await self.arrive(ann, birch)
        bob = await self.again(bob, cedar)
        invitation = await bob.next_event(GameInvitation)
        self.assertEqual((invitation.world, invitation.room), ("Birch", ann.room.number))
        bob = await self.arrive(bob, birch)
        await self.spawn("Ash")
        self.assertEqual(self.query("SELECT world FROM saved_rooms"), [("Birch",)])
        await self.finish(ann, bob)

    async def test_world_that_comes_back_has_lost_the_match(self):
        ash, birch = await together(*map(self.spawn, ["Ash", "Birch"]))
        ann, bob = await self.begin(ash)
        ash.transport.signalProcess(signal.SIGSTOP)
        try:
            ann = await self.arrive(ann, birch)
            seen = bob.match.visible
            late = together(bob.act("drop", column="1")).addErrback(lambda _: "failed")
        finally:
            ash.transport.signalProcess(signal.SIGCONT)
        self.assertIn("taken your room over", (await bob.next_event(Notice)).text)
        self.assertEqual((await late, seen, bob.room), ("failed", self.board, None))
        await self.finish(ann, await self.arrive(bob, birch))

    async def test_restart_after_the_database_was_down(self):
        ash = await self.spawn("Ash")
        ann, bob = await self.begin(ash)
        postgres().stop()
        try:
            await bob.act("drop", column="1")
        finally:
            postgres().start()
        self.board = bob.match.visible
        await until(lambda: "Rooms are being saved again" in ash.output, 30)
        await ash.stop(signal.SIGKILL)
        ash = await self.spawn("Ash")
        await self.finish(await self.arrive(ann, ash), await self.arrive(bob, ash))
