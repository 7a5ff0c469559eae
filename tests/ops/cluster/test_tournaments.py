"""A tournament whose players are on two worlds."""

from linbound.store.authority import HOST
from linbound.wire.community_events import RoomInvitation
from linbound.wire.requests.tournaments import CreateTournament
from tests.ops.cluster.support import ClusterTestCase, eventually
from tests.support.waiting import until


def seated(client, *logins):
    return client.until(lambda: client.room and set(client.room.seats) == set(logins))


class TournamentTests(ClusterTestCase):
    async def play(self, winner, loser):
        for each in winner, loser:
            await seated(each, winner.login, loser.login)
            await each.take_seat()
        await loser.until(lambda: loser.match and loser.match.results is None)
        await loser.leave_room()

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
        await self.play(bob, cat)

        # Whichever world has called the final, it is played on the one that is left.
        await seated(bob, "bob")
        bob, ann = await self.again(bob, ash), await self.again(ann, ash)
        await ash.stopService()
        bob, ann = await self.again(bob, birch), await self.again(ann, birch)
        await self.play(bob, ann)

        async def winner():
            return (await bob.tournament(number)).info.winner

        await eventually(winner, "bob")
        kinds = [each.kind for each in news]
        self.assertEqual(kinds, ["created", "started", "decided", "decided", "finished"])
