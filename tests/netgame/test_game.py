"""The server, with peers in memory."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from linbound.net.drops import DropReason
from linbound.netgame import rules
from linbound.netgame.codec import Control, DoMessage, PlaceMessage, PlayerAction, StateMessage
from linbound.netgame.sync import MODES
from tests.netgame.support import OPEN, Server

HI, PLAY, BYE, END = Control.HI, Control.PLAY, Control.BYE, Control.END


def room_for(players):
    return bytes(players) + bytes([rules.SOLID]) * (100 - players)


class SubscriptionTests(SynchronousTestCase):
    def test_state_every_turn(self):
        """HI brings five STATEs a second, without drift, and no player."""
        server = Server()
        visitor = server.visitor()
        self.assertEqual(visitor.say(HI), [])
        server.wait(20.1)
        self.assertEqual(visitor.inbox, [StateMessage(turn, OPEN) for turn in range(1, 101)])

    def test_silence(self):
        """HI keeps a subscription alive, and 30 seconds of silence end it and all timers."""
        server = Server()
        visitor = server.join()
        server.wait(20)
        visitor.say(HI)
        server.wait(29.9)
        self.assertNotIn(END, visitor.inbox)
        server.wait(1)
        self.assertEqual(visitor.inbox[-1], END)
        self.assertEqual((server.sync.board, server.clock.getDelayedCalls()), (OPEN, []))

    def test_bye(self):
        """BYE brings END, again if repeated, and frees the id."""
        server = Server()
        first, _ = server.join(), server.join()
        self.assertEqual(first.say(BYE) + first.say(BYE), [END, END])
        self.assertEqual(rules.players(server.sync.board), {1})
        self.assertEqual(server.join().place.player, 0)

    def test_closed_peer(self):
        """A player whose carrier has closed is gone within a turn."""
        server = Server()
        server.join().closed = True
        server.play_turns()
        self.assertEqual((server.sync.board, server.game.subscribers), (OPEN, {}))

    def test_stop(self):
        """Stopping brings END to subscribers and latecomers."""
        server = Server()
        visitor = server.join()
        server.game.stop()
        self.assertEqual((visitor.inbox[-1], server.visitor().say(PLAY)), (END, [END]))
        self.assertEqual(server.clock.getDelayedCalls(), [])


class PlayTests(SynchronousTestCase):
    def test_repeat(self):
        """PLAY again gives the same id at its present position."""
        server = Server()
        visitor = server.join()
        visitor.say(DoMessage(0, 0, PlayerAction.WALK))
        server.play_turns()
        self.assertEqual(visitor.say(PLAY), [PlaceMessage(0, (visitor.place.position - 10) % 100)])

    def test_respawn(self):
        """A dead player keeps its id, and PLAY revives it once a tile is free."""
        server = Server(room_for(2))
        left, right = sorted([server.join(), server.join()], key=lambda each: each.place.position)
        for turn, action in enumerate([PlayerAction.EAST, PlayerAction.SHOOT]):
            left.say(DoMessage(turn, left.place.player, action))
            server.play_turns()
        self.assertEqual(right.say(PLAY), [Control.FULLBOARD])
        server.play_turns()
        self.assertEqual(right.say(PLAY), [right.place])

    def test_full_players(self):
        """The seventeenth is refused, and watches."""
        server = Server()
        *players, extra = (server.join() for _ in range(17))
        self.assertEqual([each.place.player for each in players], list(range(16)))
        self.assertEqual(extra.place, Control.FULLPLAYERS)
        server.play_turns()
        self.assertEqual(rules.players(extra.states[0].board), set(range(16)))

    def test_boards(self):
        """Nobody is refused until every board is out of ids or tiles."""
        for start, each, refusal in (
            (OPEN, 16, Control.FULLPLAYERS),
            (room_for(3), 3, Control.FULLBOARD),
        ):
            server = Server(start, boards=2)
            *players, extra = (server.join() for _ in range(2 * each + 1))
            self.assertEqual([one.place.player for one in players], [*range(each)] * 2)
            self.assertEqual(extra.place, refusal)
            players[0].say(BYE)
            server.play_turns()
            self.assertEqual(len(rules.players(players[1].states[-1].board)), each - 1)
            self.assertEqual(len(rules.players(players[-1].states[-1].board)), each)


class DoTests(SynchronousTestCase):
    def assert_dropped(self, server, visitor, message, reason):
        before, board = server.drops.totals[reason], server.sync.board
        self.assertEqual(visitor.say(message), [])
        server.play_turns()
        self.assertEqual((server.sync.board, server.drops.totals[reason]), (board, before + 1))

    def test_wrong_player(self):
        """Another player, a spectator and a stranger cannot use an id."""
        server = Server()
        server.join()
        spectator = server.visitor()
        spectator.say(HI)
        for visitor in server.join(), spectator, server.visitor():
            walk = DoMessage(server.sync.turn, 0, PlayerAction.WALK)
            self.assert_dropped(server, visitor, walk, DropReason.WRONG_PLAYER)

    def test_only_the_first(self):
        """A second DO for a timestamp is dropped, even 16 turns on."""
        server = Server()
        visitor = server.join()
        visitor.say(DoMessage(0, 0, PlayerAction.NORTH))
        self.assert_dropped(
            server, visitor, DoMessage(0, 0, PlayerAction.WALK), DropReason.DUPLICATE
        )
        server.play_turns(15)
        self.assert_dropped(
            server, visitor, DoMessage(0, 0, PlayerAction.WALK), DropReason.DUPLICATE
        )

    def test_window(self):
        """A DO may be 16 turns old, but no older and not from the future."""
        for mode in "immediate", "rollback":
            server = Server(sync=mode)
            visitor = server.join()
            server.play_turns(17)
            self.assert_dropped(
                server, visitor, DoMessage(0, 0, PlayerAction.WALK), DropReason.OUT_OF_TIME
            )
            self.assert_dropped(
                server, visitor, DoMessage(19, 0, PlayerAction.WALK), DropReason.OUT_OF_TIME
            )
            visitor.say(DoMessage(3, 0, PlayerAction.WALK))
            server.play_turns()
            self.assertNotEqual(visitor.say(PLAY), [visitor.place])

    def test_before_holding_the_id(self):
        """Nobody acts in the past of an id's earlier holder."""
        server = Server(sync="rollback")
        earlier = server.join()
        server.play_turns(3)
        earlier.say(BYE)
        self.assert_dropped(
            server, server.join(), DoMessage(2, 0, PlayerAction.SHOOT), DropReason.OUT_OF_TIME
        )

    def test_junk(self):
        """Truncated, oversized and impossible datagrams change nothing and are counted."""
        server = Server()
        visitor, walk = server.join(), DoMessage(0, 0, PlayerAction.WALK).encode()
        for junk in b"", walk[:-1], walk + b"\x00", walk[:-1] + b"\x06", b"\x02" * 2000:
            self.assert_dropped(server, visitor, junk, DropReason.MALFORMED)

    def test_answers_are_not_answered(self):
        """Nothing that a server sends draws an answer from another."""
        server = Server()
        for message in (
            PlaceMessage(0, 0),
            StateMessage(0, OPEN),
            Control.FULLBOARD,
            Control.FULLPLAYERS,
            END,
        ):
            self.assert_dropped(server, server.join(), message, DropReason.UNEXPECTED)

    def test_wrapping(self):
        """Every mode plays through turns 2**21 and 2**32, with late actions where it takes them."""
        for mode in MODES:
            for wrap in 2**21, 2**32:
                server = Server(first_turn=wrap - 3, sync=mode)
                visitor, lag = server.join(), 0 if mode == "lockstep" else 2
                server.play_turns(lag)
                for turn in range(wrap - 3, wrap + 3):
                    visitor.say(DoMessage(turn % 2**32, 0, PlayerAction.WALK))
                    server.play_turns()
                self.assertEqual(
                    visitor.say(PLAY), [PlaceMessage(0, (visitor.place.position - 60) % 100)]
                )
                self.assertEqual(visitor.states[-1].timestamp, (wrap + 3 + lag) % 2**32)


class LockstepTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(sync="lockstep")
        self.quick, self.slow = self.server.join(), self.server.join()
        self.quick.say(DoMessage(0, 0, PlayerAction.EAST))
        self.server.wait(0.3)

    def test_waits(self):
        """The turn waits, reminds only the laggard, and ends as soon as that one acts."""
        self.assertEqual((self.quick.states, self.slow.states[-1].timestamp), ([], 0))
        self.slow.say(DoMessage(0, 1, PlayerAction.EAST))
        self.server.wait(0.02)
        self.assertEqual(self.server.sync.turn, 1)

    def test_deadline(self):
        """After `lockstep_wait_ms` the turn goes on without the laggard."""
        self.server.wait(0.38)
        self.assertEqual(self.server.sync.turn, 0)
        self.server.wait(0.05)
        self.assertEqual(self.server.sync.turn, 1)

    def test_leaver(self):
        """Nobody waits for a player who has left."""
        self.slow.say(BYE)
        self.server.wait(0.02)
        self.assertEqual(self.server.sync.turn, 1)


class FloodTests(SynchronousTestCase):
    def test_one_address(self):
        """An address, or an IPv6 /64, holds only so many subscriptions at once."""
        server = Server(limits={"connections_per_address": 2})
        visitors = [server.visitor(f"fd00::{n}") for n in range(3)]
        self.assertEqual([each.say(HI) for each in visitors], [[], [], [END]])
        self.assertEqual(server.drops.totals, {DropReason.TOO_MANY_SUBSCRIPTIONS: 1})
        self.assertEqual(server.visitor().say(HI), [])
        visitors[0].say(BYE)
        self.assertEqual(visitors[2].say(HI), [])

    def test_many_addresses(self):
        """Spectators are bounded, and cannot keep a player out."""
        server = Server(max_spectators=5)
        for n in range(200):
            server.visitor(f"10.1.0.{n}").say(HI)
        self.assertEqual(len(server.game.subscribers), 5)
        self.assertIsInstance(server.join().place, PlaceMessage)

    def test_hammering(self):
        """Repeating PLAY, or coming and going, is limited in rate."""
        server = Server()
        visitor = server.join()
        self.assertEqual(sum(len(visitor.say(PLAY)) for _ in range(1000)), 249)
        answers = [visitor.say(BYE) and visitor.say(PLAY) for _ in range(1000)]
        self.assertEqual(answers.count([END]), 1000 - 511)

    def test_random_use(self):
        """Whatever clients do, the living are among the id holders, each on one tile."""
        for mode in MODES:
            server, random = Server(rules.new_board(), sync=mode, boards=2), Random(2)
            visitors = [server.visitor(f"10.2.0.{n}") for n in range(40)]
            for _ in range(400):
                for visitor in random.sample(visitors, 10):
                    held = server.game.subscribers.get(visitor)
                    turn = max(0, held.arena.sync.turn - random.randrange(4)) if held else 0
                    do = DoMessage(
                        turn, (held and held.player) or 0, random.choice(list(PlayerAction))
                    )
                    visitor.say(random.choices([HI, PLAY, BYE, do], [1, 6, 1, 12])[0])
                server.wait(0.05)
                for arena in server.game.arenas:
                    alive = [tile >> 4 for tile in arena.sync.board if tile & 3 == 1]
                    self.assertEqual(sorted(alive), sorted(set(alive) & arena.holders.keys()))
