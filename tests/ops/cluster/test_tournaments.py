"""A tournament whose players are on two worlds."""

from linbound.store.authority import HOST
from linbound.wire.community_events import RoomInvitation
from linbound.wire.requests.tournaments import CreateTournament
from tests.ops.cluster.support import ClusterTestCase, eventually
from tests.support.waiting import until


def seated(client, *logins):
    return client.until(lambda: client.room and set(client.room.seats) == set(logins))


class TournamentTests(ClusterTestCase):
    async def begin(self, one, other):
        for each in one, other:
            await seated(each, one.login, other.login)
            await each.take_seat()
        await other.until(lambda: other.match and other.match.results is None)

    async def test_players_meet_and_the_first_world_can_go(self):
        ash, birch, news = self.start_world("Ash"), self.start_world("Birch"), []
        for world in ash, birch:
            world.server.tournaments.on_news.connect(news.append)
        await until(lambda: all(len(each.server.worlds.rows()) == 2 for each in (ash, birch)))
        number = await ash.server.referee.create(HOST, CreateTournament("Cup"))
        ann, bob = await self.connect(birch, "ann"), await self.connect(ash, "bob")
        cat = await self.connect(birch, "cat")
        for each in ann, bob, cat:
            await each.check_in(number)
        await ash.server.referee.start(HOST, number, everyone=False)

        await until(lambda: bob.room or cat.room)
        travels = {"bob": (bob, birch), "cat": (cat, ash)}
        traveller, world = travels["cat" if bob.room else "bob"]
        invitation = await traveller.next_event(RoomInvitation)
        self.assertEqual(invitation.world, world.server.worlds.name)
        arrived = await self.again(traveller, world)
        bob, cat = (bob, arrived) if traveller is cat else (arrived, cat)
        await ann.log_out()
        await self.begin(bob, cat)
        await cat.leave_room()

        # The final follows its players to Ash, and goes on at Birch when Ash has gone.
        await seated(bob, "bob")
        bob, ann = await self.again(bob, ash), await self.again(ann, ash)
        await self.begin(bob, ann)
        match_id = ann.match.id
        await ash.stopService()
        bob, ann = await self.again(bob, birch), await self.again(ann, birch)
        await ann.until(lambda: ann.match)
        await ann.leave_room()

        async def winner():
            return (await bob.list_tournaments())[0].winner

        await eventually(winner, "bob")
        self.assertEqual((await bob.tournament(number)).pairings[3].match_id, match_id)
        kinds = [each.kind for each in news]
        self.assertEqual(kinds, ["created", "started", "decided", "decided", "finished"])
