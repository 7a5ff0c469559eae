from twisted.trial.unittest import SynchronousTestCase

from linbound.game.match import ENOUGH_MOVES
from linbound.wire.codes import Code
from tests.support.world import World

RESET = b"LB" + bytes(24)
LONG_NAMES = [letter * 16 for letter in "山川海空森林花鳥"]


def next_to_play(world, *clients):
    """Wait for a turn of one of these, and return whose it is."""
    while True:
        for client in clients:
            if [
                each.id
                for each in client.heard.only(Code.TURN, Code.YOUR_TURN, Code.SHOT, Code.SKIP)[-1:]
            ] == [client.prompt]:
                return client
        assert clients[0].heard.only(Code.TURN, Code.RESULTS)[-1].code != Code.RESULTS, (
            "the match is over"
        )
        world.advance(0.5)


def trade_shots(world, *clients, each=ENOUGH_MOVES):
    """Let all the players of a match fire off the map, by default until it counts as played."""
    fired = dict.fromkeys(clients, 0)
    while min(fired.values()) < each:
        client = next_to_play(world, *clients)
        client.do(Code.SHOT, 1000, 60, response=client.prompt)
        fired[client] += 1
    for client in clients:
        client.take()


class ServerTestCase(SynchronousTestCase):
    """Gives each test a world with the class's `overrides`."""

    overrides = ()

    def setUp(self):
        self.world = World(self, *self.overrides)

    def rebuild(self, *overrides):
        self.world = World(self, *self.overrides, *overrides)
        return self.world

    def assert_refused(self, answer, status):
        """The status came alone, with a sentence for a person."""
        self.assertEqual(answer.codes, [status], answer.lines)
        self.assertRegex(answer.fields[0], r"^[A-Z].* .*\w.*")

    def assert_drops(self, **counts):
        self.assertEqual(dict(self.world.drops.totals), counts)

    def duel(self):
        """Start a match for two, and return whose turn it is and the other."""
        self.owner, guest = self.world.guests("ann", "bob")
        self.world.match(self.owner, guest)
        return (self.owner, guest) if self.owner.prompt else (guest, self.owner)

    def played_duel(self):
        """Like `duel`, for a match that has gone on long enough to pay."""
        clients = self.duel()
        trade_shots(self.world, *clients)
        player = next_to_play(self.world, *clients)
        return clients if player is clients[0] else clients[::-1]
