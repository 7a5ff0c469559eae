"""Friends, presence, invitations to a room, and blocking."""

from linbound.store import contacts
from tests.server.support import ServerTestCase
from tests.support.world import PASSWORD


class FriendTestCase(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.cat = self.world.guests("ann", "bob", "cat")

    def befriend(self, one, other):
        one.do(90, other.login)
        other.do(90, one.login)
        one.take()

    def listed(self, client):
        return client.do(92).only(92).lines


class FriendTests(FriendTestCase):
    def test_consent(self):
        """A request shows nothing of where its target is, until the target asks back."""
        self.assertEqual(self.ann.do(90, "BOB").lines, ["92 bob|outgoing||0|", "0 outgoing"])
        self.assertEqual(self.bob.take().lines, ["92 ann|incoming||0|"])
        number = self.world.room(self.bob)
        self.assertEqual(self.ann.take(), [])
        self.assertEqual(self.bob.do(90, "ann").lines, ["92 ann|friend|lobby|0|", "0 friend"])
        self.assertEqual(self.ann.take().lines, [f"92 bob|friend|room|{number}|"])

    def test_offline_request(self):
        """A request waits for a player who is offline."""
        self.bob.do(255)
        self.ann.do(90, "bob")
        self.assertEqual(self.listed(self.world.return_of(self.bob)), ["92 ann|incoming||0|"])

    def test_removal(self):
        """A 91 declines, withdraws or unfriends on both sides, and ends presence."""
        self.ann.do(90, "bob")
        self.bob.do(91, "ann")
        self.ann.do(90, "bob")
        self.ann.do(91, "bob")
        self.befriend(self.ann, self.bob)
        self.bob.do(91, "ann")
        self.world.room(self.bob)
        self.assertEqual(self.ann.take().lines, ["92 bob|none||0|"])
        self.assertEqual(self.listed(self.ann) + self.listed(self.bob), [])

    def test_refusals(self):
        """Asking oneself, nobody, or twice is refused, as is removing a stranger."""
        self.ann.do(90, "bob")
        for code, login, status in (90, "ann", 7), (90, "zed", 4), (90, "bob", 7), (91, "cat", 4):
            self.assert_refused(self.ann.request(code, login), status)

    def test_bounds(self):
        """Friends, waiting requests and blocks each have a limit."""
        for limit in "MAX_FRIENDS", "MAX_INCOMING", "MAX_BLOCKED":
            self.patch(contacts, limit, 1)
        self.ann.do(90, "bob")
        self.assert_refused(self.ann.request(90, "cat"), 6)
        self.assert_refused(self.cat.request(90, "bob"), 6)
        self.cat.do(93, "ann")
        self.assert_refused(self.cat.request(93, "bob"), 6)

    def test_presence(self):
        """A friend hears of each move once, and a stranger of none."""
        self.befriend(self.ann, self.bob)
        dan = self.world.guest("dan")
        number = self.world.match(self.bob, dan)
        self.bob.do(51)
        self.bob.do(255)
        self.world.return_of(self.bob)
        places = [f"room|{number}", f"match|{number}", "lobby|0", "offline|0", "lobby|0"]
        self.assertEqual(self.ann.take().lines, [f"221 bob|{place}|" for place in places])
        self.assertEqual(self.cat.take(), [])

    def test_second_login(self):
        """A login that replaces another never shows the player as offline or out of the room."""
        self.befriend(self.ann, self.bob)
        number = self.world.room(self.bob)
        self.world.return_of(self.bob)
        self.assertEqual(set(self.ann.take().lines), {f"221 bob|room|{number}|"})

    def test_new_name(self):
        """A guest who registers under a new name keeps friends, who are told."""
        self.befriend(self.ann, self.bob)
        self.bob.do(21, "robert", PASSWORD)
        self.assertEqual(self.ann.take().lines, ["21 bob|robert"])
        self.assertEqual(self.listed(self.ann), ["92 robert|friend|lobby|0|"])


class InvitationTests(FriendTestCase):
    def test_password(self):
        """An invitation names the room, and opens it to that player alone."""
        [number] = self.ann.do(50, "den", "secret").fields
        self.ann.do(56, "bob")
        self.assertEqual(self.bob.take().lines, [f"56 ann|{number}|den|"])
        self.assertEqual([each.request(49, number).code for each in (self.bob, self.cat)], [0, 3])

    def test_refusals(self):
        """One invites from a room, and only those who are online and elsewhere."""
        self.assert_refused(self.ann.request(56, "bob"), 7)
        self.world.room(self.ann, self.bob)
        self.assert_refused(self.ann.request(56, "bob"), 7)
        self.assert_refused(self.ann.request(56, "zed"), 4)

    def test_rate(self):
        """Ten invitations or requests pass at once, and then one in three seconds."""
        self.world.room(self.ann)
        self.assertEqual([self.ann.request(56, "bob").code for _ in range(11)], [0] * 10 + [5])
        self.assert_refused(self.ann.request(90, "bob"), 5)
        self.world.advance(3)
        self.assertEqual([self.ann.request(56, "bob").code for _ in range(2)], [0, 5])


class BlockTests(FriendTestCase):
    def test_every_scope(self):
        """No chat of the blocked reaches the blocker, even after a new login; others hear it."""
        self.bob.do(70, "Owls")
        for member in self.ann, self.cat:
            self.bob.do(71, member.login)
            member.do(72, "Owls")
        self.ann.do(93, "bob")
        ann = self.world.return_of(self.ann)
        self.world.room(self.bob, self.cat, ann)
        for scope in "ann", "TEAM", "ROOM", "CHANNEL", "SERVER", "#guild":
            self.assertEqual(self.bob.request(100, "", "hi", to=scope).lines, ["100 bob|hi"])
        self.bob.do(101, "hi")
        self.bob.do(102, "hi")
        self.assertEqual((ann.take(), self.cat.take().codes), ([], [100] * 4 + [102]))

    def test_approaches(self):
        """Invitations and requests from the blocked seem to work, and never arrive."""
        self.bob.do(70, "Owls")
        self.bob.do(71, "ann")
        self.world.room(self.bob)
        self.ann.do(93, "bob")
        for code in 56, 71, 90:
            self.assertEqual(self.bob.request(code, "ann").code, 0)
        self.assertEqual(self.ann.take(), [])
        self.assertEqual(self.listed(self.ann), ["92 bob|blocked||0|"])
        self.assertEqual(self.ann.do(74).codes, [0])

    def test_ends_friendship(self):
        """Blocking a friend ends the friendship, and a block outlasts the other's requests."""
        self.befriend(self.ann, self.bob)
        self.ann.do(93, "bob")
        self.assertEqual(self.bob.take().lines, ["92 ann|none||0|"])
        for request in (90, "ann"), (91, "ann"), (93, "ann"), (93, "ann", 0):
            self.bob.do(*request)
        self.assertEqual(self.listed(self.ann), ["92 bob|blocked||0|"])

    def test_unblock(self):
        """After an unblock, chat arrives again."""
        self.ann.do(93, "bob")
        self.ann.do(93, "bob", 0)
        self.bob.do(103, "hi")
        self.assertEqual(self.ann.take().lines, ["103 hi"])

    def test_nothing_left_behind(self):
        """Players who log out leave nothing in the community's indexes."""
        self.ann.do(93, "bob")
        self.ann.do(70, "Owls")
        for client in self.ann, self.bob, self.cat:
            client.do(255)
        ties = self.world.server.ties
        self.assertEqual((ties.blockers, ties.guilds), ({}, {}))
