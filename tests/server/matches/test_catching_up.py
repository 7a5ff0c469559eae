"""Coming into a match that has more craters than a client may fall behind by."""

from twisted.trial.unittest import TestCase

from linbound.wire.channel import MAX_BACKLOG
from linbound.wire.codes import Code
from linbound.wire.match_events import Crater
from tests.server.support import ServerTestCase
from tests.support.daemons import connect_client, start_daemon, start_match

CRATERS = [Crater(n % 1500, 300 + n // 1500 * 40, 3, n % 900) for n in range(3 * MAX_BACKLOG)]


def dig_up(server):
    field = server.rooms.require(1).match.match.battle.field
    for crater in CRATERS:
        field.dig(crater)


class CatchingUpTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.player, self.other = self.duel()
        dig_up(self.world.server)

    def assert_has_the_ground(self, client):
        self.assertIsNone(client.closed)
        craters = [Crater(*map(int, each.fields)) for each in client.heard.only(Code.CRATER)]
        self.assertEqual(craters, CRATERS)

    def test_returning(self):
        """A returning player gets every crater, and then plays their turn."""
        again = self.world.return_of(self.player)
        self.assert_has_the_ground(again)
        self.assertEqual(again.request(Code.SKIP, response=again.prompt).code, Code.SKIP)

    def test_play_goes_on(self):
        """What happens while a spectator is still catching up follows the craters."""
        eve = self.world.guest("eve")
        eve.acking = False
        eve.send(Code.SPECTATE, 1)
        self.player.do(Code.SKIP, response=self.player.prompt)
        eve.acking = True
        eve.post()
        self.assert_has_the_ground(eve)
        self.assertEqual(eve.heard.only(Code.CRATER, Code.SKIP).codes[-1], Code.SKIP)

    def test_never_acking(self):
        """One who asks for the craters again without having taken them is closed."""
        eve = self.world.guest("eve")
        eve.acking = False
        for request in (Code.SPECTATE, 1), (Code.LEAVE_ROOM,), (Code.SPECTATE, 1):
            self.assertIsNone(eve.closed)
            eve.send(*request)
        self.assertEqual(eve.closed, "slow")


class LibraryTests(TestCase):
    async def test_spectator(self):
        """The library's view of the match has every crater."""
        daemon = start_daemon(self)
        port = daemon.linbound.listeners.port
        ann, bob, eve = [await connect_client(self, port, name) for name in ("ann", "bob", "eve")]
        await start_match(ann, bob)
        dig_up(daemon.linbound.server)
        await eve.spectate(1)
        await eve.until(lambda: eve.match and eve.match.turn)
        self.assertEqual(eve.match.craters, CRATERS)
