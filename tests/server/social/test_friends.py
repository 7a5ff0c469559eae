"""Friends, presence, invitations to a room, and blocking."""

from linbound.store import contacts
from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase
from tests.support.world import PASSWORD


class FriendTestCase(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.cat = self.world.guests("ann", "bob", "cat")

    def befriend(self, one, other):
        one.do(Code.ADD_FRIEND, other.login)
        other.do(Code.ADD_FRIEND, one.login)
        one.take()

    def listed(self, client):
        return client.do(Code.FRIENDS).only(Code.FRIENDS).lines


class FriendTests(FriendTestCase):
    def test_consent(self):
        """A request shows nothing of where its target is, until the target asks back."""
        self.assertEqual(
            self.ann.do(Code.ADD_FRIEND, "BOB").lines, ["FRIENDS bob|outgoing||0|", "DONE outgoing"]
        )
        self.assertEqual(self.bob.take().lines, ["FRIENDS ann|incoming||0|"])
        number = self.world.room(self.bob)
        self.assertEqual(self.ann.take(), [])
        self.assertEqual(
            self.bob.do(Code.ADD_FRIEND, "ann").lines,
            ["FRIENDS ann|friend|lobby|0|", "DONE friend"],
        )
        self.assertEqual(self.ann.take().lines, [f"FRIENDS bob|friend|room|{number}|"])

    def test_offline_request(self):
        """A request waits for a player who is offline."""
        self.bob.do(Code.LOGOUT)
        self.ann.do(Code.ADD_FRIEND, "bob")
        self.assertEqual(self.listed(self.world.return_of(self.bob)), ["FRIENDS ann|incoming||0|"])

    def test_removal(self):
        """A 91 declines, withdraws or unfriends on both sides, and ends presence."""
        self.ann.do(Code.ADD_FRIEND, "bob")
        self.bob.do(Code.REMOVE_FRIEND, "ann")
        self.ann.do(Code.ADD_FRIEND, "bob")
        self.ann.do(Code.REMOVE_FRIEND, "bob")
        self.befriend(self.ann, self.bob)
        self.bob.do(Code.REMOVE_FRIEND, "ann")
        self.world.room(self.bob)
        self.assertEqual(self.ann.take().lines, ["FRIENDS bob|none||0|"])
        self.assertEqual(self.listed(self.ann) + self.listed(self.bob), [])

    def test_refusals(self):
        """Asking oneself, nobody, or twice is refused, as is removing a stranger."""
        self.ann.do(Code.ADD_FRIEND, "bob")
        for code, login, status in (
            (Code.ADD_FRIEND, "ann", Status.INVALID),
            (Code.ADD_FRIEND, "zed", Status.NOT_FOUND),
            (Code.ADD_FRIEND, "bob", Status.INVALID),
            (Code.REMOVE_FRIEND, "cat", Status.NOT_FOUND),
        ):
            self.assert_refused(self.ann.request(code, login), status)

    def test_bounds(self):
        """Friends, waiting requests and blocks each have a limit."""
        for limit in "MAX_FRIENDS", "MAX_INCOMING", "MAX_BLOCKED":
            self.patch(contacts, limit, 1)
        self.ann.do(Code.ADD_FRIEND, "bob")
        self.assert_refused(self.ann.request(Code.ADD_FRIEND, "cat"), Status.FULL)
        self.assert_refused(self.cat.request(Code.ADD_FRIEND, "bob"), Status.FULL)
        self.cat.do(Code.BLOCK, "ann")
        self.assert_refused(self.cat.request(Code.BLOCK, "bob"), Status.FULL)

    def test_presence(self):
        """A friend hears of each move once, and a stranger of none."""
        self.befriend(self.ann, self.bob)
        dan = self.world.guest("dan")
        number = self.world.match(self.bob, dan)
        self.bob.do(Code.LEAVE_ROOM)
        self.bob.do(Code.LOGOUT)
        self.world.return_of(self.bob)
        places = [f"room|{number}", f"match|{number}", "lobby|0", "offline|0", "lobby|0"]
        self.assertEqual(self.ann.take().lines, [f"LOCATION bob|{place}|" for place in places])
        self.assertEqual(self.cat.take(), [])

    def test_second_login(self):
        """A login that replaces another never shows the player as offline or out of the room."""
        self.befriend(self.ann, self.bob)
        number = self.world.room(self.bob)
        self.world.return_of(self.bob)
        self.assertEqual(set(self.ann.take().lines), {f"LOCATION bob|room|{number}|"})

    def test_new_name(self):
        """A guest who registers under a new name keeps friends, who are told."""
        self.befriend(self.ann, self.bob)
        self.bob.do(Code.REGISTER, "robert", PASSWORD)
        self.assertEqual(self.ann.take().lines, ["REGISTER bob|robert"])
        self.assertEqual(self.listed(self.ann), ["FRIENDS robert|friend|lobby|0|"])


class InvitationTests(FriendTestCase):
    def test_password(self):
        """An invitation names the room, and opens it to that player alone."""
        [number] = self.ann.do(Code.CREATE_ROOM, "den", "secret").fields
        self.ann.do(Code.INVITE, "bob")
        self.assertEqual(self.bob.take().lines, [f"INVITE ann|{number}|den|"])
        self.assertEqual(
            [each.request(Code.JOIN_ROOM, number).code for each in (self.bob, self.cat)],
            [Status.DONE, Status.FORBIDDEN],
        )

    def test_refusals(self):
        """One invites from a room, and only those who are online and elsewhere."""
        self.assert_refused(self.ann.request(Code.INVITE, "bob"), Status.INVALID)
        self.world.room(self.ann, self.bob)
        self.assert_refused(self.ann.request(Code.INVITE, "bob"), Status.INVALID)
        self.assert_refused(self.ann.request(Code.INVITE, "zed"), Status.NOT_FOUND)

    def test_rate(self):
        """Ten invitations or requests pass at once, and then one in three seconds."""
        self.world.room(self.ann)
        self.assertEqual(
            [self.ann.request(Code.INVITE, "bob").code for _ in range(11)],
            [Status.DONE] * 10 + [Status.BUSY],
        )
        self.assert_refused(self.ann.request(Code.ADD_FRIEND, "bob"), Status.BUSY)
        self.world.advance(3)
        self.assertEqual(
            [self.ann.request(Code.INVITE, "bob").code for _ in range(2)],
            [Status.DONE, Status.BUSY],
        )


class BlockTests(FriendTestCase):
    def test_every_scope(self):
        """No chat of the blocked reaches the blocker, even after a new login; others hear it."""
        self.bob.do(Code.CREATE_GUILD, "Owls")
        for member in self.ann, self.cat:
            self.bob.do(Code.GUILD_INVITE, member.login)
            member.do(Code.JOIN_GUILD, "Owls")
        self.ann.do(Code.BLOCK, "bob")
        ann = self.world.return_of(self.ann)
        self.world.room(self.bob, self.cat, ann)
        for scope in "ann", "TEAM", "ROOM", "CHANNEL", "SERVER", "#guild":
            self.assertEqual(self.bob.request(Code.CHAT, "", "hi", to=scope).lines, ["CHAT bob|hi"])
        self.bob.do(Code.TEAM_CHAT, "hi")
        self.bob.do(Code.ROOM_CHAT, "hi")
        self.assertEqual(
            (ann.take(), self.cat.take().codes), ([], [Code.CHAT] * 4 + [Code.ROOM_CHAT])
        )

    def test_approaches(self):
        """Invitations and requests from the blocked seem to work, and never arrive."""
        self.bob.do(Code.CREATE_GUILD, "Owls")
        self.bob.do(Code.GUILD_INVITE, "ann")
        self.world.room(self.bob)
        self.ann.do(Code.BLOCK, "bob")
        for code in Code.INVITE, Code.GUILD_INVITE, Code.ADD_FRIEND:
            self.assertEqual(self.bob.request(code, "ann").code, Status.DONE)
        self.assertEqual(self.ann.take(), [])
        self.assertEqual(self.listed(self.ann), ["FRIENDS bob|blocked||0|"])
        self.assertEqual(self.ann.do(Code.GUILD).codes, [Status.DONE])

    def test_ends_friendship(self):
        """Blocking a friend ends the friendship, and a block outlasts the other's requests."""
        self.befriend(self.ann, self.bob)
        self.ann.do(Code.BLOCK, "bob")
        self.assertEqual(self.bob.take().lines, ["FRIENDS ann|none||0|"])
        for request in (
            (Code.ADD_FRIEND, "ann"),
            (Code.REMOVE_FRIEND, "ann"),
            (Code.BLOCK, "ann"),
            (Code.BLOCK, "ann", 0),
        ):
            self.bob.do(*request)
        self.assertEqual(self.listed(self.ann), ["FRIENDS bob|blocked||0|"])

    def test_unblock(self):
        """After an unblock, chat arrives again."""
        self.ann.do(Code.BLOCK, "bob")
        self.ann.do(Code.BLOCK, "bob", 0)
        self.bob.do(Code.SERVER_CHAT, "hi")
        self.assertEqual(self.ann.take().lines, ["SERVER_CHAT hi"])

    def test_nothing_left_behind(self):
        """Players who log out leave nothing in the community's indexes."""
        self.ann.do(Code.BLOCK, "bob")
        self.ann.do(Code.CREATE_GUILD, "Owls")
        for client in self.ann, self.bob, self.cat:
            client.do(Code.LOGOUT)
        ties = self.world.server.ties
        self.assertEqual((ties.blockers, ties.guilds), ({}, {}))
