"""Players whose stream has closed, or who no longer answer."""

from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase
from tests.support.world import message, messages_in

ONE_AGAINST_ONE = "solo", "highlands", "A", 2, 1, 40, "bigbomb"


class ClosedTabTests(ServerTestCase):
    seconds_to_notice = 0

    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.cat = self.world.guests("ann", "bob", "cat")

    def vanish(self, client):
        client.peer.close()

    def online(self):
        return self.world.server.status.overview().players

    def wait_until_gone(self):
        self.world.advance(self.seconds_to_notice + 15.5)

    def test_away_then_gone(self):
        """The room hears at once, and after 15 s it passes on and the player is not counted."""
        self.world.room(self.ann, self.bob)
        self.vanish(self.ann)
        self.world.advance(self.seconds_to_notice + 4)
        self.assertEqual((self.bob.take().lines, self.online()), (["PRESENCE ann|0"], 3))
        self.world.advance(11.5)
        self.assertEqual(
            (self.bob.take().lines, self.online()), (["PRESENCE ann|0|1", "OWNER bob"], 2)
        )
        self.assert_refused(self.cat.request(Code.CHAT, "", "hi", to="ann"), Status.NOT_FOUND)

    def test_friends_see_it(self):
        """To friends, one who is gone is offline until they return."""
        self.ann.do(Code.ADD_FRIEND, "cat")
        self.cat.do(Code.ADD_FRIEND, "ann")
        self.world.room(self.ann)
        self.cat.take()
        self.vanish(self.ann)
        self.wait_until_gone()
        self.assertEqual(self.cat.take().lines, ["LOCATION ann|offline|0|"])
        self.world.return_of(self.ann)
        self.assertEqual((self.cat.take().lines, self.online()), (["LOCATION ann|room|1|"], 3))

    def test_not_paired(self):
        """Quick match passes over the player, even one who went a moment ago."""
        self.ann.do(Code.QUICK_MATCH, "join")
        self.vanish(self.ann)
        self.world.advance(0.1)
        self.bob.do(Code.QUICK_MATCH, "join")
        self.world.advance(60)
        self.assertEqual((self.bob.take().only(Code.MATCH), len(self.world.server.rooms)), ([], 0))
        self.cat.do(Code.QUICK_MATCH, "join")
        seats = self.cat.heard.only(Code.SEAT)
        self.assertEqual({seat.fields[0] for seat in seats}, {"bob", "cat"})

    def test_no_start_while_away(self):
        """A match does not start on one who was ready and has just dropped out."""
        self.world.room(self.ann, self.bob)
        self.bob.do(Code.SEAT, "B", 1)
        self.vanish(self.bob)
        self.world.advance(self.seconds_to_notice + 4)
        self.assertEqual(
            self.ann.request(Code.MATCH, "start").lines, ["INVALID Away just now: bob."]
        )

    def test_start_without(self):
        """The others start without one who is gone, who finds the room as its spectator."""
        self.world.room(self.ann, self.bob, self.cat)
        self.cat.do(Code.SEAT, "A", 1)
        self.vanish(self.ann)
        self.wait_until_gone()
        self.assertEqual(self.bob.do(Code.MATCH, "start").lines[:2], ["LEFT ann", "SPECTATE ann"])
        news = self.world.return_of(self.ann).take()
        self.assertEqual(news.only(Code.SPECTATE).lines, ["SPECTATE ann"])
        self.bob.do(Code.LEAVE_ROOM)
        self.assertEqual(self.world.account("ann").games, 0)

    def test_seat_comes_back_after_the_match(self):
        self.world.room(self.ann, self.bob, self.cat)
        self.cat.do(Code.SEAT, "A", 1)
        self.vanish(self.ann)
        self.wait_until_gone()
        self.bob.do(Code.MATCH, "start")
        self.cat.do(Code.LEAVE_ROOM)
        self.bob.do(Code.LEAVE_ROOM)
        seats = self.world.return_of(self.ann).take().only(Code.SEAT, Code.OWNER)
        self.assertEqual([each.fields[0] for each in seats], ["ann", "ann"])

    def test_room_shrinks_past_one_who_is_gone_and_outlasts_the_others(self):
        self.world.room(self.ann, self.bob, self.cat)
        self.vanish(self.cat)
        self.wait_until_gone()
        self.ann.do(Code.ROOM_SETTINGS, *ONE_AGAINST_ONE)
        room = self.world.server.rooms.get(1)
        self.assertEqual([each.login for each in room.spectators], ["cat"])
        self.ann.do(Code.LEAVE_ROOM)
        self.bob.do(Code.LEAVE_ROOM)
        self.assertEqual((self.world.server.rooms.get(1), room.owner.login), (room, "cat"))

    def test_seat_is_given_away_when_wanted(self):
        """In a full room, a newcomer or a computer takes the seat of one who is gone."""
        for code, *fields in (Code.JOIN_ROOM, 1), (Code.ADD_COMPUTER, "easy"):
            world = self.rebuild()
            ann, bob, cat = world.guests("ann", "bob", "cat")
            world.room(ann, bob)
            ann.do(Code.ROOM_SETTINGS, *ONE_AGAINST_ONE)
            self.vanish(ann)
            self.wait_until_gone()
            (cat if code == Code.JOIN_ROOM else bob).do(code, *fields)
            room = world.server.rooms.get(1)
            self.assertEqual(room.team_sizes(), {"A": 1, "B": 1})
            self.assertEqual([each.login for each in room.spectators], ["ann"])

    def test_return_from_sending_the_invitation(self):
        """One who left a new room for minutes finds it, the seat, and the friend who has come."""
        number = self.world.room(self.ann)
        self.vanish(self.ann)
        self.world.advance(200)
        self.assertEqual(
            self.bob.do(Code.JOIN_ROOM, number).only(Code.OWNER).lines[-1], "OWNER bob"
        )
        seats = self.world.return_of(self.ann).take().only(Code.SEAT)
        self.assertEqual([seat.fields[:2] for seat in seats], [["ann", "A"], ["bob", "B"]])
        self.assertEqual(self.bob.take().lines, ["PRESENCE ann|1"])

    def test_same_connection_resumes(self):
        """A connection that moves to a new path is back: online, and in the queue again."""
        self.ann.do(Code.QUICK_MATCH, "join")
        self.vanish(self.ann)
        self.bob.do(Code.QUICK_MATCH, "leave")
        self.world.advance(60)
        self.bob.do(Code.QUICK_MATCH, "join")
        self.assertEqual(self.online(), 2)
        self.ann.use(self.world.peer())
        self.ann.acking = True
        [challenge] = messages_in(*self.ann.post())
        self.ann.post(message(0, Code.PONG, challenge.content))
        self.world.advance(0.5)
        self.assertEqual((self.online(), self.ann.take().only(Code.MATCH).codes), (3, [Code.MATCH]))


class SilenceTests(ClosedTabTests):
    """The same for a client that just stops answering, which takes a ping to find out."""

    seconds_to_notice = 5.5

    def vanish(self, client):
        client.acking = False

    def test_quiet_is_not_away(self):
        """A client that says nothing but answers, as a hidden tab does, stays online."""
        self.world.room(self.ann, self.bob)
        self.world.advance(120)
        self.assertEqual((self.bob.take(), self.online()), ([], 3))
        self.assertEqual((self.ann.pings, self.cat.pings), (22, 4))


class ClosedDuringLoginTests(ServerTestCase):
    def test_closed_before_the_answer(self):
        """A tab that closes while its login waits for the store is soon not counted."""
        ann = self.world.connect()
        self.world.store.hold()
        ann.send(Code.GUEST_LOGIN, "ann", 1)
        ann.peer.close()
        self.world.store.release()
        self.world.advance(15)
        self.assertEqual(self.world.server.status.overview().players, 0)
