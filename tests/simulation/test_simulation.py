"""A few seeds of the simulation, and proof that each invariant notices a broken server."""

import gc
from collections import Counter

from twisted.trial.unittest import SynchronousTestCase

from linbound.server.accounts.last_seen import LastSeen
from linbound.server.matches.recorder import Recorder
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import Logins
from linbound.server.sessions.manager import ConnectionManager
from linbound.server.social.channels import Channels
from linbound.store import accounts, results
from linbound.wire.codes import Code
from tests.simulation import simulation
from tests.simulation.invariants import TRANSIENT, Violation
from tests.simulation.simulation import simulate

SMALL = {"people": 16, "seconds": 20}


def nothing(*arguments, **options):
    pass


class SimulationTests(SynchronousTestCase):
    def test_seeds(self):
        """The invariants hold, in runs that meet the faults and get as far as results."""
        seen, finished = Counter(), 0
        for seed, people, seconds in (0, 200, 20), (1, 40, 60), (2, 40, 60):
            evidence = simulate(seed, people, seconds).evidence
            seen += evidence.seen + evidence.granted
            finished += len(evidence.results)
        wanted = {"crash", "rebind", "relaxed acks", "store stalls", "store fails"}
        wanted |= {"commits unanswered", "stream drops", "rename", "signed up", "deleted"}
        wanted |= {Code.CHAT, Code.SHOT, Code.TICKET_LOGIN}
        self.assertEqual(wanted - set(seen), set())
        self.assertGreater(finished, 20)

    def test_no_cycles(self):
        """What players leave behind needs no garbage collector, which skips old objects."""
        self.patch(simulation, "_CHANCE", {**simulation._CHANCE, "kill": 0, "stop": 0})
        gc.freeze()  # Leaves out the garbage of other tests.
        self.addCleanup(gc.unfreeze)
        self.addCleanup(gc.garbage.clear)
        self.addCleanup(gc.set_debug, 0)
        gc.set_debug(gc.DEBUG_SAVEALL)
        finished = simulate(1, people=30, seconds=40)
        gc.collect()
        self.assertGreater(len(finished.evidence.results), 5)
        kinds = Counter(type(each).__name__ for each in gc.garbage if isinstance(each, TRANSIENT))
        self.assertEqual(kinds, {})

    def test_replay(self):
        """A seed gives the same run every time."""
        first, again, other = (simulate(seed, **SMALL).network.digest for seed in (3, 3, 4))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)


class BrokenServerTests(SynchronousTestCase):
    def assert_caught(self, invariant, owner, name, replacement):
        self.patch(owner, name, replacement)
        with self.assertRaises(Violation) as caught:
            for seed in range(10):
                simulate(seed, **SMALL)
        self.assertEqual(caught.exception.invariant, invariant, caught.exception)

    def test_ended_twice(self):
        self.assert_caught("requests", Connection, "reply", Connection.send_row)

    def test_never_ended(self):
        self.assert_caught("requests", Connection, "done", nothing)

    def test_gold_not_saved(self):
        self.assert_caught("gold", accounts, "save", nothing)

    def test_result_not_stored(self):
        self.assert_caught("confirmations", results, "record", lambda *arguments: [])

    def test_match_never_ends(self):
        self.assert_caught("matches", Recorder, "record", nothing)

    def test_empty_room_stays(self):
        self.assert_caught("seats", Rooms, "close_if_deserted", nothing)

    def test_login_is_forgotten(self):
        self.assert_caught("logins", Logins, "add", nothing)

    def test_connection_is_kept(self):
        self.assert_caught("leftovers", Channels, "leave", nothing)

    def test_timer_is_kept(self):
        note = LastSeen.note

        def leaky(last_seen, *arguments):
            last_seen._clock.callLater(10**6, nothing)
            note(last_seen, *arguments)

        self.assert_caught("leftovers", LastSeen, "note", leaky)

    def test_long_datagram(self):
        def amplify(manager, peer, datagram, now):
            peer.send(datagram * 10)

        self.assert_caught("size", ConnectionManager, "datagram_received", amplify)

    def test_handler_raises(self):
        self.assert_caught("exceptions", Rooms, "page", lambda *arguments: 1 / 0)
        self.flushLoggedErrors(ZeroDivisionError)
