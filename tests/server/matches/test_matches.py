"""Hosting a match: turns, timers, absences and the ground."""

import zlib
from base64 import b64decode
from random import Random
from types import SimpleNamespace

from linbound.battle.terrain import Mask, Terrain
from linbound.server.matches.matches import REFRESHES_PER_MINUTE
from linbound.wire.codes import Code, Status
from tests.server.support import LONG_NAMES, ServerTestCase
from tests.support.world import messages_in


class TurnTests(ServerTestCase):
    def test_start(self):
        """The room gets 115, everyone's 130, 111 and 114; only the player named gets a 116."""
        player, other = self.duel()
        self.assertEqual(
            player.heard.codes[-9:],
            [
                Code.MATCH,
                Code.POSITION,
                Code.POSITION,
                Code.WIND,
                Code.MOBILE_STATE,
                Code.MOBILE_STATE,
                Code.TURN_ORDER,
                Code.TURN,
                Code.YOUR_TURN,
            ],
        )
        self.assertEqual(player.heard.lines[-9:-1], other.heard.lines[-8:])
        self.assertEqual(player.heard.lines[-2:], [f"TURN {player.login}|1|20", "YOUR_TURN"])
        mask = self.world.artillery.maps["highlands"].sides["A"]
        self.assertEqual(other.heard[-8].fields[::2], ["start", mask.hash])

    def test_shot(self):
        """The room gets the 120 from the shooter, its path, its crater and a 125 for everyone."""
        player, other = self.duel()
        answer = player.request(Code.SHOT, 0, 90, response=player.prompt)
        self.assertEqual(
            (answer.lines[0], answer.end.sender.decode()), ("SHOT 0|90|1", player.login)
        )
        self.assertEqual(
            answer.only(Code.SHOT, Code.DAMAGE, Code.PATH, Code.CRATER).codes,
            [Code.SHOT, Code.PATH, Code.CRATER, Code.DAMAGE],
        )
        self.assertEqual(answer.only(Code.DAMAGE)[0].fields[::2], ["ann", "bob"])
        self.assertEqual(other.take().lines, answer.lines)

    def test_response_id(self):
        """A 120 or 121 gets 7 unless it answers this turn's 116, which can be answered once."""
        player, other = self.duel()
        first = player.prompt
        for request in (Code.SHOT, 500, 45), (Code.SKIP,):
            self.assert_refused(player.request(*request), Status.INVALID)
            self.assert_refused(player.request(*request, response=first - 1), Status.INVALID)
            self.assert_refused(other.request(*request, response=first), Status.INVALID)
        player.do(Code.SKIP, response=first)
        self.assert_refused(player.request(Code.SKIP, response=first), Status.INVALID)
        self.world.advance(22)
        self.assert_refused(player.request(Code.SKIP, response=first), Status.INVALID)
        self.assertEqual(player.request(Code.SKIP, response=player.prompt).code, Code.SKIP)

    def test_late_walk(self):
        """A walk that names its turn is refused in a later one."""
        player, _ = self.duel()
        first = player.prompt
        while player.prompt == first:
            self.world.advance(1)
        self.assert_refused(player.request(Code.POSITION, 700, response=first), Status.INVALID)
        self.assertEqual(
            player.request(Code.POSITION, 700, response=player.prompt).code, Code.POSITION
        )

    def test_refresh(self):
        """RefreshMatch tells the time that is left, keeps the prompt, and is limited."""
        player, _ = self.duel()
        self.world.advance(17)
        for _ in range(REFRESHES_PER_MINUTE):
            answer = player.request(Code.TURN)
        told = answer.only(Code.TURN, Code.YOUR_TURN)
        self.assertEqual([each.fields for each in told], [[player.login, "1", "3"]])
        self.assert_refused(player.request(Code.TURN), Status.BUSY)
        self.assertEqual(player.request(Code.SKIP, response=player.prompt).code, Code.SKIP)

    def test_last_chance(self):
        """Only a player who has missed two turns in a row is warned, as the third begins."""
        player, other = self.duel()
        while not player.heard.only(Code.NOTICE):
            self.world.advance(1)
        self.assertEqual(len(player.heard.only(Code.YOUR_TURN)), 3)
        self.assertEqual(player.heard.codes[-2:], [Code.NOTICE, Code.YOUR_TURN])
        self.assertEqual(other.heard.only(Code.NOTICE), [])

    def test_unfit_shot(self):
        """A shot out of range gets 7, and the turn goes on."""
        player, _ = self.duel()
        for fields in (1001, 45), (-1, 45), (500, 361), (500, 45, 3), (500,), ("1.5", 45):
            self.assert_refused(
                player.request(Code.SHOT, *fields, response=player.prompt), Status.INVALID
            )
        self.assertEqual(
            player.request(Code.SHOT, 1000, 90, 55, response=player.prompt).code, Code.SHOT
        )

    def test_walk(self):
        """A player walks only in their own turn, which goes on, and the room sees it."""
        player, other = self.duel()
        x = next(
            int(m.fields[1])
            for m in player.heard.only(Code.POSITION)
            if m.fields[0] == player.login
        )
        self.assert_refused(other.request(Code.POSITION, x), Status.INVALID)
        answer = player.request(Code.POSITION, x + 3)
        self.assertEqual(answer.fields[:2], [player.login, str(x + 3)])
        self.assertEqual(other.take().lines, answer.lines)
        self.assertEqual(player.request(Code.SKIP, response=player.prompt).code, Code.SKIP)

    def test_no_walking_through_ground(self):
        """However far and often a player asks to walk, the mobile stays on the ground."""
        player, _ = self.duel()
        terrain = Terrain(self.world.artillery.maps["highlands"].sides["A"])
        stops = [player.request(Code.POSITION, 100_000).fields[1:3] for _ in range(3)]
        x, y = map(int, stops[0])
        self.assertEqual(stops[1:], [stops[0]] * 2)
        self.assertEqual((terrain.solid(x, y), terrain.solid(x, y - 1)), (True, False))

    def test_turn_timer(self):
        """A turn is skipped when its seconds are up, walk or no walk, and the next follows."""
        self.rebuild("battle.turn_seconds=7", "battle.pace=0")
        player, other = self.duel()
        self.world.advance(6.9)
        player.do(Code.POSITION, 700)
        self.assertEqual(other.take().only(Code.SKIP, Code.POSITION).codes, [Code.POSITION])
        self.world.advance(0.2)
        news = other.take().only(Code.TURN, Code.YOUR_TURN, Code.SKIP)
        self.assertEqual(news.lines, ["SKIP", f"TURN {other.login}|2|7", "YOUR_TURN"])

    def test_pace(self):
        """The pause after a turn is multiplied by the pace, and 0 removes it."""
        waits = []
        for pace in 0, 1, 4:
            self.rebuild(f"battle.pace={pace}")
            player, other = self.duel()
            player.do(Code.SKIP, response=player.prompt)
            while not other.prompt and self.world.clock.seconds() < 10:
                self.world.advance(0.25)
            waits.append(self.world.clock.seconds())
        self.assertEqual(waits, [0, 0.5, 2])

    def test_wall_clock_jump(self):
        """An hour's jump of the wall clock ends no turn and closes nobody."""
        player, other = self.duel()
        for jump in 3600, -3600:
            self.world.wall_offset = jump
            self.world.advance(1)
        self.assertEqual(other.take(), [])
        self.assertEqual(player.request(Code.SKIP, response=player.prompt).code, Code.SKIP)

    def test_fullest_room(self):
        """Eight players with the longest names play to a 150 that their accounts agree with."""
        clients = self.rebuild("battle.pace=0").guests(*LONG_NAMES)
        self.world.match(*clients)
        random = Random(1)
        while not clients[0].heard.only(Code.RESULTS):
            player = clients[LONG_NAMES.index(clients[0].heard.only(Code.TURN)[-1].fields[0])]
            player.do(
                Code.SHOT, random.randrange(600), random.randrange(180), 2, response=player.prompt
            )
        fields = clients[0].heard.only(Code.RESULTS)[0].fields
        self.assertEqual(fields[::6], LONG_NAMES)
        for at in range(0, 48, 6):
            login, _, won, _, gold, points = fields[at : at + 6]
            expected = [str(1000 + int(points)), gold, won, "1"]
            self.assertEqual(clients[0].request(Code.PLAYER_INFO, login).fields[3:7], expected)
            self.assertEqual(self.world.account(login).gold, int(gold))

    def test_rematch(self):
        """After 150 nobody is ready, and the room can play again under a new match ID."""
        ann, bob = self.world.guests("ann", "bob")
        self.world.match(ann, bob)
        self.world.advance(120)
        self.assertEqual(ann.take().lines[-1], "SEAT bob|B|0|tank|tank|")
        bob.do(Code.SEAT, "B", 1)
        ann.do(Code.MATCH, "start")
        self.assertEqual(len({each.fields[1] for each in bob.heard.only(Code.MATCH)}), 2)


class AbsenceTests(ServerTestCase):
    def test_desertion(self):
        """Leaving or logging out is desertion; 150 shows only what the account could lose."""
        for code in Code.LEAVE_ROOM, Code.LOGOUT:
            ann, bob = self.rebuild().guests("ann", "bob")
            self.world.match(ann, bob)
            bob.do(code)
            self.assertEqual(
                ann.take().only(Code.LEFT, Code.DEATH, Code.PENALTY, Code.RESULTS).lines,
                [
                    "LEFT bob",
                    "DEATH bob",
                    "PENALTY bob|desertion|100|0",
                    "RESULTS ann|A|1|0|0|0|bob|B|0|0|0|0",
                ],
            )
            self.assertEqual(self.world.account("bob").games, 1)

    def test_desertion_in_own_turn(self):
        """When the player whose turn it is leaves a match of four, the next turn begins."""
        clients = self.world.guests("ann", "bob", "cat", "dan")
        self.world.match(*clients)
        next(client for client in clients if client.prompt).do(Code.LEAVE_ROOM)
        self.world.advance(1)
        self.assertEqual(sum(bool(client.prompt) for client in clients), 2)

    def test_three_timeouts(self):
        """Three timeouts in a row are desertion."""
        player, other = self.duel()
        self.world.advance(120)
        news = other.take()
        self.assertEqual([m.sender.decode() for m in news.only(Code.SKIP)].count(player.login), 3)
        self.assertEqual(news.only(Code.PENALTY).lines, [f"PENALTY {player.login}|desertion|100|0"])

    def test_return_in_own_turn(self):
        """A second login gets the whole state and a fresh 116, and the turn's clock runs on."""
        self.rebuild("battle.pace=0")
        first, player = self.duel()
        crater = first.do(Code.SHOT, 0, 90, response=first.prompt).only(Code.CRATER)[0]
        self.world.advance(5)
        first.take()
        again = self.world.return_of(player)
        news = again.take()
        self.assertEqual(
            news.codes[:7],
            [
                Status.DONE,
                Code.PLAYER_INFO,
                Code.ROOMS,
                Code.ROOM_SETTINGS,
                Code.SEAT,
                Code.SEAT,
                Code.OWNER,
            ],
        )
        self.assertEqual(
            news.codes[7:],
            [
                Code.MATCH,
                Code.CRATER,
                Code.POSITION,
                Code.POSITION,
                Code.WIND,
                Code.MOBILE_STATE,
                Code.MOBILE_STATE,
                Code.TURN_ORDER,
                Code.TURN,
                Code.YOUR_TURN,
            ],
        )
        self.assertEqual(news.only(Code.MATCH).lines, first.heard.only(Code.MATCH).lines)
        self.assertEqual(news.only(Code.CRATER)[0].fields[:3], crater.fields[:3])
        self.assertEqual(news.only(Code.TURN).lines, [f"TURN {player.login}|2|15"])
        self.assertEqual((player.closed, first.take()), ("replaced", []))
        self.assertEqual(again.request(Code.SKIP, response=again.prompt).code, Code.SKIP)

    def test_return_in_other_turn(self):
        """A second login in another's turn gets no 116, and leaves that turn alone."""
        player, other = self.duel()
        self.assertEqual(
            self.world.return_of(other).take().codes[-2:], [Code.TURN_ORDER, Code.TURN]
        )
        self.assertEqual(player.request(Code.SKIP, response=player.prompt).code, Code.SKIP)

    def test_idle_keeps_the_seat(self):
        """A player closed as idle keeps the seat, though not the room, and can play on."""
        self.rebuild("linbound.idle_timeout=10")
        ann, bob = self.world.guests("ann", "bob")
        self.world.match(ann, bob)
        ann.acking = False
        self.world.advance(6)
        bob.post()
        self.world.advance(6)
        self.assertEqual((ann.closed, bob.take().lines), ("idle", ["PRESENCE ann|0", "OWNER bob"]))
        again = self.world.return_of(ann)
        self.assertEqual(again.take().only(Code.OWNER, Code.MATCH).codes, [Code.OWNER, Code.MATCH])
        again.do(Code.ROOM_CHAT, "back")
        self.assertEqual(bob.take().lines, ["PRESENCE ann|1", "ROOM_CHAT back"])

    def test_everyone_idle(self):
        """A match that everyone has dropped out of ends, is recorded, and frees its room."""
        self.rebuild("linbound.idle_timeout=10")
        player, other = self.duel()
        player.acking = other.acking = False
        self.world.advance(200)
        self.assertEqual((len(self.world.server.rooms), self.world.account("ann").games), (0, 1))
        self.assertEqual(self.world.return_of(player).take().codes, [Status.DONE, Code.PLAYER_INFO])


class GroundTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.bits = Random(1).randbytes(100_000)
        noise = SimpleNamespace(sides={"A": Mask(1000, 800, self.bits)})
        self.world.artillery.maps = {**self.world.artillery.maps, "noise": noise}
        self.ann = self.world.guest("ann")

    def test_unknown(self):
        """A map or side that is not there gets 4."""
        self.assert_refused(self.ann.request(Code.MAP, "../x", "A"), Status.NOT_FOUND)
        self.assert_refused(self.ann.request(Code.MAP, "noise", "B"), Status.NOT_FOUND)

    def test_streams_under_the_window(self):
        """Rows are made as acks free the window, join to the mask, and keep the next waiting."""
        ann = self.ann
        ann.acking = False
        rows, ping = ann.send(Code.MAP, "noise", "A"), ann.send(Code.PING)
        in_flight = messages_in(*ann.peer.received).only(Code.MAP)
        self.assertTrue(30_000 < sum(len(row.content) for row in in_flight) <= 32 * 1024)
        queued = self.world.server.manager.connections[ann.token].channel.outbox
        self.assertLess(sum(map(len, queued)), 34 * 1024)
        ann.acking = True
        ann.post()
        news = ann.take()
        self.assertEqual(
            [(m.code, m.response_id) for m in news[-2:]], [(Status.DONE, rows), (Code.PONG, ping)]
        )
        packed = b64decode("".join(row.fields[2] for row in news[:-2]))
        self.assertEqual(zlib.decompress(packed), self.bits)

    def test_closed_midway(self):
        """A connection that closes in the middle of a long answer leaves nothing running."""
        self.ann.acking = False
        self.ann.send(Code.MAP, "noise", "A")
        self.world.advance(400)
        self.assertEqual((self.ann.closed, self.world.clock.getDelayedCalls()), ("idle", []))
