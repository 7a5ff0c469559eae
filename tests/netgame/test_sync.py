"""The three modes."""

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.netgame import rules
from linbound.netgame.codec import PlayerAction
from linbound.netgame.sync import MAX_AGE, Immediate, Lockstep, Rollback
from tests.netgame.support import EAST, board, player, rocket
from tests.support.properties import seeded

ids = st.integers(0, 5)
turns = st.tuples(
    st.dictionaries(ids, st.tuples(st.sampled_from(PlayerAction), st.integers(0, MAX_AGE))),
    st.dictionaries(ids, st.integers(0, 29), max_size=3),
)


class ImmediateTests(SynchronousTestCase):
    def test_next_free_turn(self):
        """Actions that arrive together apply one a turn, in order."""
        sync = Immediate(board({0: player(1)}), 10)
        actions = enumerate([PlayerAction.EAST, PlayerAction.WALK, PlayerAction.WALK], 7)
        self.assertEqual([sync.submit(1, *each) for each in actions], [10, 11, 12])
        for position in 0, 1, 2, 2:
            sync.advance()
            self.assertEqual(sync.board, board({position: player(1, EAST)}))

    def test_id_changes_hands(self):
        """The next holder of an id inherits none of its actions."""
        sync = Immediate(board({0: player(1)}), 10)
        sync.submit(1, 9, PlayerAction.WALK)
        sync.submit(1, 10, PlayerAction.WALK)
        sync.remove(1)
        sync.spawn(1, 50)
        sync.advance()
        sync.advance()
        self.assertEqual(sync.board, board({50: player(1)}))


class RollbackTests(SynchronousTestCase):
    def test_late_dodge(self):
        """A step that was taken in time saves a player who has been shown dead."""
        sync = Rollback(board({20: rocket(EAST), 22: player(1)}))
        sync.advance()
        sync.advance()
        self.assertEqual(rules.players(sync.board), set())
        sync.submit(1, 0, PlayerAction.WALK)
        sync.advance()
        self.assertEqual(sync.board, board({12: player(1), 23: rocket(EAST, 2)}))

    @seeded()
    @given(st.lists(turns, min_size=5, max_size=30), st.sampled_from([0, 2**21 - 3]))
    def test_late_equals_on_time(self, script, first_turn):
        """However late the actions, and with respawns in between, the board ends the same."""
        start = board({11 * number: player(number) for number in range(6)})
        punctual, late = Immediate(start, first_turn), Rollback(start, first_turn)
        arriving = {}
        for actions, spawns in script + [({}, {})] * MAX_AGE:
            for number, near in spawns.items():
                punctual.spawn(number, near)
                late.spawn(number, near)
            for number, (action, lag) in actions.items():
                punctual.submit(number, punctual.turn, action)
                arriving.setdefault(late.turn + lag, []).append((number, late.turn, action))
            for each in arriving.pop(late.turn, []):
                late.submit(*each)
            punctual.advance()
            late.advance()
            if not arriving:
                self.assertEqual(late.board, punctual.board)
        self.assertEqual(arriving, {})

    def test_leaver_stays_gone(self):
        """A replay does not bring back a player who has left."""
        sync = Rollback(board({20: player(1), 22: player(2)}))
        sync.advance()
        sync.remove(2)
        sync.advance()
        sync.submit(1, 0, PlayerAction.WALK)
        sync.advance()
        self.assertEqual(sync.board, board({10: player(1)}))


class LockstepTests(SynchronousTestCase):
    def test_awaited(self):
        """A turn awaits the living who have not acted, and a missed turn stays missed."""
        sync = Lockstep(board({0: player(1), 5: player(2)}))
        sync.submit(1, 0, PlayerAction.EAST)
        self.assertEqual(sync.awaited(), {2})
        sync.advance()
        self.assertIsNone(sync.submit(2, 0, PlayerAction.WALK))
        self.assertEqual(sync.awaited(), {1, 2})
