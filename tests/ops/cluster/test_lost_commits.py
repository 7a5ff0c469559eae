"""What is online agrees with PostgreSQL after the answer to a commit has been lost."""

from linbound.server.moderation import rereading
from linbound.store import postgresql
from linbound.store.authority import HOST
from linbound.store.errors import Unconfirmed
from linbound.wire.codes import Refusal
from linbound.wire.community_events import Measure, Notice
from tests.ops.cluster.support import ClusterTestCase, closed
from tests.store.relay import Relay
from tests.support.waiting import until


class LostCommitTests(ClusterTestCase):
    def setUp(self):
        super().setUp()
        self.patch(rereading, "RETRY_SECONDS", 0.05)
        self.relay = Relay(self, self.database)

    def start_behind_relay(self, *overrides):
        self.world = self.start_world("Ash", f"daemon.database={self.relay.url}", *overrides)
        self.moderation = self.world.server.moderation

    async def unconfirmed(self, coroutine):
        """The server commits, and is out of reach until the daemon has given up asking."""
        self.patch(postgresql, "INQUIRY_SECONDS", 0)
        self.relay.lose_a_commit = self.relay.then_go_down = True
        with self.assertRaises(Unconfirmed):
            await coroutine
        await until(lambda: self.world.metrics._database.failures > 1)  # It has tried to reread.
        self.relay.is_down = False

    async def test_found_out(self):
        """A ban whose answer is lost succeeds, and takes effect as any other does."""
        self.start_behind_relay("cluster.url=")
        bob = await self.connect(self.world, "bob")
        self.relay.lose_a_commit = True
        await self.moderation.impose(HOST, Measure.BAN, "bob", None, "rude")
        self.assertEqual((await closed(bob), self.relay.lose_a_commit), ("kicked", False))

    async def test_alone(self):
        """When the server is back, a ban that was in doubt takes effect."""
        self.start_behind_relay("cluster.url=")
        ann, bob = [await self.connect(self.world, name) for name in ("ann", "bob")]
        await self.unconfirmed(self.moderation.impose(HOST, Measure.BAN, "bob", None, "rude"))
        self.assertEqual(await closed(bob), "kicked")
        await ann.say("still here")

    async def test_mute(self):
        """A mute that was in doubt takes effect too."""
        self.start_behind_relay("cluster.url=")
        bob = await self.connect(self.world, "bob")
        await self.unconfirmed(self.moderation.impose(HOST, Measure.MUTE, "bob", None, "rude"))
        await bob.next_event(Notice)
        with self.assertRaisesRegex(Refusal, "muted"):
            await bob.say("hello")

    async def test_other_world(self):
        """A ban that was in doubt reaches one who is on another world."""
        self.start_behind_relay()
        birch = self.start_world("Birch")
        await until(lambda: len(self.world.server.worlds.rows()) == 2)
        bob = await self.connect(birch, "bob")
        await self.unconfirmed(self.moderation.impose(HOST, Measure.BAN, "bob", None, "rude"))
        self.assertEqual(await closed(bob), "kicked")
