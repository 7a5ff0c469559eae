"""One account, used on several worlds at once."""

import contextlib

import psycopg

from linbound.client import Disconnected
from linbound.server.shop import trades
from linbound.store.authority import HOST
from linbound.wire.community_events import Measure
from linbound.wire.progress_events import Bought
from tests.ops.cluster.support import ClusterTestCase, closed, eventually, outcome, together
from tests.store.relay import Relay
from tests.support.daemons import start_match
from tests.support.waiting import until
from tests.support.world import logged_in


async def unless_replaced(coroutine):
    with contextlib.suppress(Disconnected):
        return await outcome(coroutine)


class AccountTests(ClusterTestCase):
    async def test_simultaneous_logins(self):
        """Of six logins at once, two to each world, exactly one stays and can be whispered to."""
        await self.start_worlds("limits.chats_per_second=100")
        ann, bob = await self.connect(self.ash, "ann"), await self.connect(self.birch, "bob")
        everyone = [ann]
        for _ in range(10):
            clients = await together(*map(self.connect, self.worlds * 2))
            logins = (each.log_in_by_ticket("ann", ann.ticket) for each in clients)
            await together(*map(unless_replaced, logins))
            everyone.extend(clients)
            await until(lambda: sum(each.ended is None for each in everyone) <= 1)
            await bob.say("still there?", "ann")
            [survivor] = [each for each in everyone if each.ended is None]
            await survivor.ping()
            self.assertEqual(sum("ann" in logged_in(world.server) for world in self.worlds), 1)

    async def test_simultaneous_purchases(self):
        """With gold for one item, logins that each buy another at once get one between them."""
        await self.start_worlds()
        ann = await self.connect(self.ash, "ann")
        offers = sorted((o for o in await ann.catalogue() if o.day), key=lambda o: o.day)[:3]
        gold = offers[0].day + offers[1].day - 1
        # Without this, all but one login would be closed before they could buy.
        for world in self.worlds:
            self.patch(world.server.worlds, "_end", lambda login, reason: None)
        clients = [ann, await self.again(ann, self.birch), await self.again(ann, self.cedar)]
        with psycopg.connect(self.database, autocommit=True) as database:
            for _ in range(5):
                database.execute("UPDATE accounts SET gold = %s", [gold])
                purchases = (c.buy(o.item, "day") for c, o in zip(clients, offers, strict=True))
                outcomes = await together(*map(outcome, purchases))
                [bought] = [each for each in outcomes if isinstance(each, Bought)]
                left = database.execute("SELECT gold FROM accounts").fetchone()
                self.assertEqual(left, (gold - bought.price,))

    async def test_unanswered_purchase(self):
        """A purchase whose commit gets no answer succeeds, and is made once."""
        relay = Relay(self, self.database)
        ann = await self.connect(self.start_world("Ash", f"daemon.database={relay.url}"), "ann")
        offer = next(each for each in await ann.catalogue() if each.day)
        with psycopg.connect(self.database, autocommit=True) as database:
            database.execute("UPDATE accounts SET gold = %s", [2 * offer.day])
            buy = trades.buy

            def buy_unanswered(*arguments):
                relay.lose_a_commit = True
                return buy(*arguments)

            self.patch(trades, "buy", buy_unanswered)
            bought = await ann.buy(offer.item, "day")
            self.assertEqual((bought.price, relay.lose_a_commit), (offer.day, False))
            self.assertEqual(database.execute("SELECT gold FROM accounts").fetchone(), (offer.day,))
        self.assertEqual([each.item for each in await ann.inventory()], [offer.item])

    async def test_result_elsewhere(self):
        """A seat is kept for one who has moved, and its result shows on the new world."""
        await self.start_worlds()
        ann, bob = await self.connect(self.ash, "ann"), await self.connect(self.ash, "bob")
        await start_match(ann, bob)
        away = await self.again(ann, self.birch)
        self.assertEqual(await closed(ann), "replaced")
        back = await self.again(ann, self.ash)
        self.assertIsNotNone(back.match)
        away = await self.again(ann, self.birch)
        await closed(back)
        await bob.leave_room()

        async def record():
            info = await away.player_info()
            return info.games, info.wins

        await eventually(record, (1, 1))

    async def test_ban_during_login(self):
        """A ban that lands after a login has read the store, but before it is known, holds."""
        await self.start_worlds()
        ann = await self.connect(self.ash, "ann")
        await ann.log_out()
        credentials = self.birch.server.credentials
        enter = credentials.enter_by_ticket

        async def enter_then_ban(*arguments):
            entry = await enter(*arguments)
            server = self.ash.server
            await server.moderation.impose(HOST, Measure.BAN, "ann", None, "cheating")
            await server.router.find("nobody")  # Answered after the ban has been sent.
            return entry

        self.patch(credentials, "enter_by_ticket", enter_then_ban)
        client = await self.connect(self.birch)
        await unless_replaced(client.log_in_by_ticket("ann", ann.ticket))
        self.assertEqual(await closed(client), "kicked")
