from linbound.store.authority import HOST
from linbound.wire.codes import CloseReason
from linbound.wire.community_events import Notice, Renamed
from linbound.wire.lobby_events import Chat
from tests.ops.cluster.support import (
    ClusterTestCase,
    befriend,
    closed,
    eventually,
    heard,
    outcome,
    places,
    together,
)

PASSWORD = "correct horse"


class MemberTests(ClusterTestCase):
    async def test_mail_names_and_links_cross_worlds(self):
        await self.start_worlds()
        ann, bob, cat = await self.guests()
        await self.ash.server.moderation.announce_for(HOST, "Cup", 60)
        await together(*(heard(each, Notice("announcement", "Cup", 0)) for each in (ann, bob, cat)))

        await befriend(ann, bob)
        await bob.rename("Rob")
        await heard(ann, Renamed("bob", "Rob"))
        await bob.log_out()
        await eventually(lambda: places(ann), {"Rob": ("offline", "")})
        await ann.say("later", "rob")
        back, events = await self.connect(self.cedar), []
        back.listeners.append(events.append)
        await back.log_in_by_ticket("bob", bob.ticket)
        await heard(back, Chat("Rob", "ann", "later"))
        self.assertNotIn(Notice, map(type, events))

        link = await self.ash.server.registry.make_password_link(HOST, "cat", 60)
        visitors = await together(*map(self.connect, self.worlds))
        uses = (outcome(each.use_password_link(link.secret, PASSWORD)) for each in visitors)
        self.assertEqual((await together(*uses)).count("cat"), 1)
        self.assertEqual(await closed(cat), CloseReason.KICKED)

    async def test_a_code_is_shared_exactly(self):
        await self.start_worlds("community.registration=invitation")
        code = (await self.ash.server.registry.make_code(HOST, 60, uses=4)).secret
        clients = await together(*map(self.connect, self.worlds * 3))
        attempts = (each.register(f"p{at}", PASSWORD, code) for at, each in enumerate(clients))
        self.assertEqual((await together(*map(outcome, attempts))).count(None), 4)
