from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import TestCase

from linbound.game.match import ENOUGH_MOVES
from linbound.wire.match_events import Results
from tests.support.daemons import connect_client, start_daemon, start_match


async def fire_wide(client):
    await client.wait_for_match()
    for _ in range(ENOUGH_MOVES):
        await client.wait_for_turn()
        await client.shoot(1000, 60)


class ProgressTests(TestCase):
    async def test_first_win(self):
        """After one win a newcomer leads the boards, and can buy, wear and sell a hat."""
        port = start_daemon(self, "battle.pace=0").linbound.listeners.port
        ann, bob = [await connect_client(self, port, name) for name in ("ann", "bob")]
        await start_match(ann, bob)
        await gatherResults([Deferred.fromCoroutine(fire_wide(each)) for each in (ann, bob)])
        await bob.leave_room()
        await ann.next_event(Results)

        career, [record] = await ann.career(), await ann.mobile_records()
        self.assertEqual(
            (career.wins, record.wins, (await ann.career("bob")).desertions), (1, 1, 1)
        )
        [match] = await bob.history("ann")
        self.assertEqual((match.match_id, match.won), (ann.match.id, True))
        self.assertEqual([row.login for row in await ann.leaderboard()], ["ann", "bob"])
        self.assertEqual((await ann.rank("points", "bob")).rank, 2)

        hat = (await ann.catalogue())[0]
        self.assertEqual((await ann.buy(hat.item, "day")).gold, match.gold - hat.day)
        self.assertEqual((await ann.wear(hat.item)).effects, hat.effects)
        self.assertEqual((await ann.outfit()).head, hat.item)
        self.assertEqual((await ann.take_off(hat.item)).head, "")
        self.assertEqual([row.item for row in await ann.inventory()], [hat.item])
        self.assertLess((await ann.sell(hat.item)).price, hat.day)
