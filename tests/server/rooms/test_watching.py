"""Spectators, kicks, lost connections and the watched room list."""

from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase


class SpectatorTests(ServerTestCase):
    overrides = ("battle.pace=0", "battle.max_spectators=2")

    def setUp(self):
        super().setUp()
        self.player, self.other = self.duel()
        self.eve = self.world.guest("eve")

    def test_mid_match(self):
        """A spectator is told the room and the match so far, then all that the players hear."""
        crater = self.player.do(Code.SHOT, 0, 90, response=self.player.prompt).only(Code.CRATER)[0]
        self.other.take()
        answer = self.eve.request(Code.SPECTATE, 1)
        self.assertEqual(
            answer.codes[:7],
            [
                Status.DONE,
                Code.ROOM_SETTINGS,
                Code.SEAT,
                Code.SEAT,
                Code.SPECTATE,
                Code.OWNER,
                Code.MATCH,
            ],
        )
        self.assertEqual(answer.only(Code.CRATER)[0].fields[:3], crater.fields[:3])
        self.assertEqual(answer.only(Code.TURN)[0].fields[0], self.other.login)
        self.assertEqual(self.other.take().lines, ["SPECTATE eve"])
        shot = self.other.do(Code.SHOT, 300, 80, response=self.other.prompt)
        self.assertEqual(
            self.eve.take().lines, [line for line in shot.lines if line != "YOUR_TURN"]
        )

    def test_cannot_act(self):
        """Whatever a spectator tries in a match gets 3, and nobody hears of it."""
        self.eve.do(Code.SPECTATE, 1)
        self.other.take()
        attempts = (
            (Code.SHOT, 500, 45),
            (Code.SKIP,),
            (Code.POSITION, 5),
            (Code.USE_ITEM, "dual"),
            (Code.SWITCH_MOBILE,),
            (Code.DROP_IN, 5),
            (Code.KICK, "ann"),
        )
        for attempt in attempts:
            self.assert_refused(
                self.eve.request(*attempt, response=self.player.prompt), Status.FORBIDDEN
            )
        self.assertEqual(self.other.take(), [])

    def test_cannot_arrange(self):
        """In a waiting room a spectator takes no seat and no part, and holds nothing up."""
        cat, dan = self.world.guests("cat", "dan")
        self.eve.do(Code.SPECTATE, self.world.room(cat, dan))
        for attempt in (
            (Code.SEAT, "A", 1),
            (Code.MOBILE, "duck"),
            (Code.LOADOUT, "+dual"),
            (Code.ADD_COMPUTER, "easy"),
            (Code.MATCH, "start"),
        ):
            self.assert_refused(self.eve.request(*attempt), Status.FORBIDDEN)
        self.assert_refused(cat.request(Code.OWNER, "eve"), Status.INVALID)
        dan.do(Code.SEAT, "B", 1)
        cat.do(Code.MATCH, "start")
        self.assertEqual(
            {each.fields[0] for each in self.eve.take().only(Code.POSITION)}, {"cat", "dan"}
        )

    def test_team_chat(self):
        """Team chat crosses the line between players and spectators in neither direction."""
        fay = self.world.guest("fay")
        for client in self.eve, fay:
            client.do(Code.SPECTATE, 1)
        for client in self.player, self.other:
            client.do(Code.TEAM_CHAT, "plan")
            client.do(Code.CHAT, "", "plan", to="TEAM")
        self.eve.do(Code.TEAM_CHAT, "gossip")
        self.player.do(Code.ROOM_CHAT, "hello")
        self.assertEqual(
            fay.heard.only(Code.CHAT, Code.TEAM_CHAT, Code.ROOM_CHAT).lines,
            ["TEAM_CHAT gossip", "ROOM_CHAT hello"],
        )
        self.assertNotIn("TEAM_CHAT gossip", self.player.heard.lines + self.other.heard.lines)

    def test_refusals(self):
        """No room gets 4, a wrong password 3, and one spectator too many 6."""
        cat, fay, gus = self.world.guests("cat", "fay", "gus")
        [number] = cat.do(Code.CREATE_ROOM, "room", "secret").fields
        self.assert_refused(self.eve.request(Code.SPECTATE, 99), Status.NOT_FOUND)
        self.assert_refused(self.eve.request(Code.SPECTATE, number, "guess"), Status.FORBIDDEN)
        self.eve.do(Code.SPECTATE, number, "secret")
        self.world.server.rooms.get(int(number)).invited.add(self.world.account("fay").id)
        fay.do(Code.SPECTATE, number)
        self.assert_refused(gus.request(Code.SPECTATE, number, "secret"), Status.FULL)

    def test_leaving_is_free(self):
        """A spectator's going changes nothing in the match."""
        self.eve.do(Code.SPECTATE, 1)
        self.other.take()
        self.eve.do(Code.LOGOUT)
        self.assertEqual(self.other.take().lines, ["LEFT eve"])
        self.assertEqual(self.world.account("eve").games, 0)

    def test_deserters(self):
        """A spectator learns a deserter's team, and the deserter cannot come back to watch."""
        four = self.world.guests("cat", "dan", "fay", "gus")
        number = self.world.match(*four)
        four[3].do(Code.LEAVE_ROOM)
        self.assert_refused(four[3].request(Code.SPECTATE, number), Status.INVALID)
        news = self.eve.request(Code.SPECTATE, number).only(Code.SEAT, Code.MATCH, Code.LEFT)
        self.assertEqual(news.codes[-3:], [Code.SEAT, Code.MATCH, Code.LEFT])
        self.assertEqual(news[-3].fields[:2], ["gus", "B"])


class KickTests(ServerTestCase):
    def test_kick(self):
        """The kicked are told, and can neither rejoin nor watch, even if invited."""
        ann, bob, cat = self.world.guests("ann", "bob", "cat")
        number = self.world.room(ann, bob, cat)
        self.assertEqual(ann.request(Code.KICK, "BOB").lines, ["KICK bob", "LEFT bob"])
        self.assertEqual(bob.take().lines, ["KICK bob"])
        self.world.server.rooms.get(int(number)).invited.add(self.world.account("bob").id)
        again = self.world.return_of(bob)
        for code in Code.JOIN_ROOM, Code.SPECTATE:
            self.assert_refused(again.request(code, number), Status.BANNED)
        self.assertEqual(again.request(Code.CREATE_ROOM, "mine").code, Status.DONE)

    def test_refusals(self):
        """Only the owner kicks, and only another who is there."""
        ann, bob = self.world.guests("ann", "bob")
        self.world.room(ann, bob)
        self.assert_refused(bob.request(Code.KICK, "ann"), Status.FORBIDDEN)
        self.assert_refused(ann.request(Code.KICK, "cat"), Status.NOT_FOUND)
        self.assert_refused(ann.request(Code.KICK, "ann"), Status.INVALID)

    def test_in_a_match(self):
        """An owner cannot win by kicking, but can be rid of a spectator."""
        self.duel()
        self.world.guest("eve").do(Code.SPECTATE, 1)
        self.assert_refused(self.owner.request(Code.KICK, "bob"), Status.INVALID)
        self.assertEqual(self.owner.request(Code.KICK, "eve").codes, [Code.KICK, Code.LEFT])


class ConnectionTests(ServerTestCase):
    def test_lost_and_back(self):
        """The room hears within seconds that a player is cut off, and that they are back."""
        player, other = self.duel()
        other.acking = False
        player.do(Code.ROOM_CHAT, "there?")
        self.world.advance(7)
        self.assertEqual(player.take().lines, [f"PRESENCE {other.login}|0"])
        self.assertIn(
            f"PRESENCE {other.login}|0", self.world.guest("eve").do(Code.SPECTATE, 1).lines
        )
        other.acking = True
        other.post()
        self.world.advance(3)
        self.assertEqual(player.take().only(Code.PRESENCE).lines, [f"PRESENCE {other.login}|1"])

    def test_quiet_is_not_lost(self):
        """A player who has nothing to say or to ack is not reported."""
        player, _ = self.duel()
        self.world.advance(50)
        self.assertEqual(player.heard.only(Code.PRESENCE), [])

    def test_no_escape(self):
        """Leaving, logging out and falling silent are each a loss, in every type of room."""
        for kind in "solo", "duo", "multi", "points":
            for way in Code.LEAVE_ROOM, Code.LOGOUT, None:
                ann, bob = self.rebuild("battle.pace=0").guests("ann", "bob")
                self.world.room(ann, bob)
                ann.do(Code.ROOM_SETTINGS, kind, "highlands", "A", 2, 1, 40, "double")
                bob.do(Code.SEAT, "B", 1)
                ann.do(Code.MATCH, "start")
                bob.acking = way is not None and bool(bob.do(way))
                while not ann.heard.only(Code.RESULTS):
                    ann.request(Code.SKIP, response=ann.prompt)
                    self.world.advance(5)
                records = [(a.games, a.wins) for a in map(self.world.account, ["ann", "bob"])]
                self.assertEqual(records, [(1, 1), (1, 0)], (kind, way))


class RoomListTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.eve = self.world.guests("ann", "bob", "eve")
        self.world.room(self.ann)

    def news(self, client):
        self.world.advance(1)
        return client.take().lines

    def test_one_room(self):
        """A 210 with a number answers with that room alone, or 4."""
        self.world.room(self.bob)
        self.assertEqual(
            [row.fields[0] for row in self.eve.request(Code.ROOMS, "", 2).only(Code.ROOMS)], ["2"]
        )
        self.assert_refused(self.eve.request(Code.ROOMS, "", 3), Status.NOT_FOUND)

    def test_coalesced(self):
        """Many changes within a second reach a watcher as one row, and others not at all."""
        row = "ROOM_UPDATE room|1|room|0|waiting|{}|highlands|1|8|0".format
        self.assertEqual(
            self.eve.request(Code.ROOM_UPDATE, 0).lines,
            ["ROOM_UPDATE pages|1", row("solo"), "DONE"],
        )
        for kind in "duo", "points", "multi":
            self.ann.do(Code.ROOM_SETTINGS, kind, "highlands", "A", 2, 4, 40, "double")
        self.assertEqual((self.news(self.eve), self.bob.take()), ([row("multi")], []))
        self.assertEqual(self.news(self.eve), [])

    def test_pages_shift(self):
        """When a room closes, the next page's first room moves up."""
        for index in range(20):
            self.world.room(self.world.guest(f"p{index}"))
        self.eve.do(Code.ROOM_UPDATE, 0)
        self.bob.do(Code.ROOM_UPDATE, 1)
        self.ann.do(Code.LEAVE_ROOM)
        self.assertEqual(
            [line[:19] for line in self.news(self.eve)[:2]],
            ["ROOM_UPDATE gone|1", "ROOM_UPDATE room|21"],
        )
        self.assertEqual(self.bob.take().lines, ["ROOM_UPDATE gone|21", "ROOM_UPDATE pages|1"])
        self.assert_refused(self.ann.request(Code.ROOM_UPDATE, 1), Status.NOT_FOUND)

    def test_stopping(self):
        """An empty 52 ends the pushes, and so does entering a room."""
        for client in self.eve, self.bob:
            client.do(Code.ROOM_UPDATE, 0)
        self.eve.do(Code.ROOM_UPDATE)
        self.bob.do(Code.JOIN_ROOM, 1)
        self.assertEqual((self.news(self.eve), self.bob.take()), ([], []))
