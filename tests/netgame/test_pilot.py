"""Prediction, and the lab that measures it."""

from statistics import fmean

from twisted.trial.unittest import SynchronousTestCase

from linbound.netgame import lab, rules
from linbound.netgame.codec import (
    Control,
    DoMessage,
    PlaceMessage,
    PlayerAction,
    StateMessage,
    decode,
)
from linbound.netgame.pilot import Pilot
from linbound.netgame.settings import NetgameSettings
from linbound.netgame.simulation import Network
from linbound.netgame.sync import MODES
from tests.netgame.support import EAST, NORTH, OPEN, board, player


class PilotTests(SynchronousTestCase):
    def setUp(self):
        """The round trip is 0.3 s, and the player stands on tile 55 in turn 10."""
        self.sent = []
        self.pilot = Pilot(lambda datagram: self.sent.append(decode(datagram)))
        self.pilot.tick(0)
        self.pilot.receive(PlaceMessage(2, 55).encode(), 0.3)
        self.show(10, 55, 0.4)
        self.sent.clear()

    def show(self, turn, position, now, direction=NORTH):
        self.pilot.receive(
            StateMessage(turn, board({position: player(2, direction)})).encode(), now
        )

    def test_predicts(self):
        """Keys move the player at once, and are sent one a turn."""
        self.pilot.steer(EAST, 0.41)
        self.pilot.steer(EAST, 0.42)
        self.assertEqual(
            (self.pilot.pose, self.sent), ((56, EAST), [DoMessage(10, 2, PlayerAction.EAST)])
        )
        self.show(11, 55, 0.6)
        self.assertEqual(self.sent[1:], [DoMessage(11, 2, PlayerAction.WALK)])
        self.show(12, 55, 0.8, EAST)
        self.show(13, 56, 1.0, EAST)
        self.assertEqual((self.pilot.pose, self.pilot.corrections), ((56, EAST), 0))

    def test_corrects(self):
        """A move that never shows is taken back."""
        self.pilot.press(PlayerAction.WALK, 0.41)
        for turn in 11, 12, 13:
            self.show(turn, 55, turn * 0.2 - 1.6)
        self.assertEqual((self.pilot.pose, self.pilot.corrections), ((55, NORTH), 1))

    def test_held_key(self):
        """A key that repeats faster than turns queues one step."""
        for _ in range(20):
            self.pilot.steer(NORTH, 0.41)
        self.assertEqual(self.pilot.pose, (35, NORTH))

    def test_stale(self):
        """Junk and overtaken STATEs are ignored, across the timestamp's wrap too."""
        self.pilot.receive(b"\x06junk", 0.5)
        self.show(2**32 - 1, 1, 0.5)
        self.assertEqual(self.pilot.pose, (55, NORTH))

    def test_respawn(self):
        """Death is shown for a moment before PLAY is sent."""
        self.pilot.receive(StateMessage(11, OPEN).encode(), 0.6)
        self.pilot.tick(2)
        self.assertEqual((self.pilot.pose, self.sent), (None, []))
        self.pilot.tick(2.2)
        self.assertEqual(self.sent, [Control.PLAY])

    def test_lockstep(self):
        """A reminder is answered, and after three of them every STATE is."""
        for turn in 10, 11, 12:
            self.show(turn, 55, 1)
            self.show(turn + 1, 55, 1)
        self.assertEqual(
            self.sent, [DoMessage(turn, 2, PlayerAction.NORTH) for turn in range(10, 14)]
        )


class LabTests(SynchronousTestCase):
    def measure(self, mode, network, players=4):
        return lab.measure(NetgameSettings(sync=mode), rules.new_board(), network, players, 30, 1)

    def test_alone(self):
        """On a steady network, a lone player is never mispredicted and waits at least a trip."""
        for mode in MODES:
            findings = self.measure(mode, Network(delay=0.13), players=1)
            self.assertEqual((findings.mispredictions, findings.lost), (0, 0))
            self.assertGreater(min(findings.delays), 0.259)

    def test_each_mode_has_its_price(self):
        """Delay makes immediate late, rollback replay and lockstep stall, and only those."""
        prices = {}
        for mode in MODES:
            found = self.measure(mode, Network(delay=0.15))
            prices[mode] = fmean(found.lateness) > 0, found.replays > 0, found.stalls > 0
        self.assertEqual(list(prices.values()), [(1, 0, 0), (0, 1, 0), (0, 0, 1)])

    def test_loss(self):
        """Loss costs actions and causes mispredictions, and lockstep repairs most of it."""
        network = Network(0.02, 0.01, 0.15)
        immediate = self.measure("immediate", network, players=1)
        self.assertGreater(immediate.mispredictions, 0)
        self.assertGreater(immediate.lost, self.measure("lockstep", network, players=1).lost)
