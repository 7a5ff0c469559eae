"""Guilds and their chat."""

from linbound.store import guilds
from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase


class GuildTests(ServerTestCase):
    def setUp(self):
        """Ann leads the Owls, which cat and then bob have joined; dan is outside."""
        super().setUp()
        self.ann, self.bob, self.cat, self.dan = self.world.guests("ann", "bob", "cat", "dan")
        self.ann.do(Code.CREATE_GUILD, "Owls")
        for member in self.cat, self.bob:
            self.world.advance(1)
            self.ann.do(Code.GUILD_INVITE, member.login)
            member.do(Code.JOIN_GUILD, "owls")
        for client in self.ann, self.cat:
            client.take()

    def members(self):
        return [row.fields[1] for row in self.dan.do(Code.GUILD, "Owls").only(Code.GUILD)]

    def test_list(self):
        """The leader comes first, and only members see who is online."""
        self.cat.do(Code.LOGOUT)
        self.assertEqual(
            self.bob.do(Code.GUILD).lines,
            ["GUILD Owls|ann|1|0|1", "GUILD Owls|cat|0|0|0", "GUILD Owls|bob|0|0|1", "DONE"],
        )
        self.assertEqual(
            {row.fields[4] for row in self.dan.do(Code.GUILD, "OWLS").only(Code.GUILD)}, {"0"}
        )

    def test_in_player_info(self):
        """A 220 names the guild, at login and whether or not its player is online."""
        self.cat.do(Code.LOGOUT)
        self.assertEqual(
            [self.dan.do(Code.PLAYER_INFO, who).fields[2] for who in ("ann", "cat")], ["Owls"] * 2
        )
        self.assertEqual(
            self.world.return_of(self.cat).take().only(Code.PLAYER_INFO)[0].fields[2], "Owls"
        )

    def test_names(self):
        """A name that is taken, looks taken or is unfit gets 7."""
        for name in "OWLS", "Оwls", "0wls", "a b", "x", "#guild", "a\u200bb":
            self.assert_refused(self.dan.request(Code.CREATE_GUILD, name), Status.INVALID)

    def test_one_guild_each(self):
        """A member can neither found another guild nor be invited to one."""
        self.assert_refused(self.bob.request(Code.CREATE_GUILD, "Bats"), Status.INVALID)
        self.dan.do(Code.CREATE_GUILD, "Bats")
        self.assert_refused(self.dan.request(Code.GUILD_INVITE, "bob"), Status.INVALID)

    def test_invitation(self):
        """Joining takes an invitation, which is pushed, listed, and gone once declined."""
        self.assert_refused(self.dan.request(Code.JOIN_GUILD, "Owls"), Status.FORBIDDEN)
        self.ann.do(Code.GUILD_INVITE, "dan")
        self.assertEqual(self.dan.take().lines, ["GUILD_INVITE Owls|ann"])
        self.assertEqual(self.dan.do(Code.GUILD).lines, ["GUILD_INVITE Owls|ann", "DONE"])
        self.dan.do(Code.LEAVE_GUILD, "Owls")
        self.assert_refused(self.dan.request(Code.JOIN_GUILD, "Owls"), Status.FORBIDDEN)

    def test_invitation_expires(self):
        """An invitation lasts two weeks."""
        self.ann.do(Code.GUILD_INVITE, "dan")
        self.world.wall_offset += guilds.INVITATION_LIFETIME
        self.assert_refused(self.dan.request(Code.JOIN_GUILD, "Owls"), Status.FORBIDDEN)

    def test_invitations_are_bounded(self):
        """Past the limit, a new invitation takes the place of the oldest."""
        self.patch(guilds, "INVITATIONS_KEPT", 1)
        self.ann.do(Code.GUILD_INVITE, "dan")
        eve = self.world.guest("eve")
        eve.do(Code.CREATE_GUILD, "Bats")
        eve.do(Code.GUILD_INVITE, "dan")
        self.assertEqual(self.dan.do(Code.GUILD).lines, ["GUILD_INVITE Bats|eve", "DONE"])

    def test_full(self):
        """A full guild takes nobody, and the invitation is kept for later."""
        self.ann.do(Code.GUILD_INVITE, "dan")
        self.patch(guilds, "MAX_MEMBERS", 3)
        self.assert_refused(self.dan.request(Code.JOIN_GUILD, "Owls"), Status.FULL)
        self.bob.do(Code.LEAVE_GUILD)
        self.assertEqual(
            self.dan.do(Code.JOIN_GUILD, "Owls").lines, ["JOIN_GUILD Owls|dan|joined", "DONE"]
        )

    def test_only_the_leader(self):
        """Only the leader invites, expels and hands over, and only among members."""
        for code, login in (
            (Code.GUILD_INVITE, "dan"),
            (Code.GUILD_EXPEL, "cat"),
            (Code.GUILD_LEADER, "bob"),
        ):
            self.assert_refused(self.bob.request(code, login), Status.FORBIDDEN)
        for code, login in (
            (Code.GUILD_EXPEL, "dan"),
            (Code.GUILD_EXPEL, "ann"),
            (Code.GUILD_LEADER, "dan"),
        ):
            self.assert_refused(self.ann.request(code, login), Status.NOT_FOUND)

    def test_chat(self):
        """Guild chat reaches the members and nobody else, not even one just expelled."""
        self.ann.do(Code.GUILD_EXPEL, "cat")
        self.assertEqual(self.bob.do(Code.CHAT, "", "hoot", to="#guild").end.recipient, b"#guild")
        self.assertEqual(self.ann.take().lines, ["CHAT bob|hoot"])
        self.assertEqual(
            self.cat.take().lines + self.dan.take().lines, ["JOIN_GUILD Owls|cat|expelled"]
        )
        self.assert_refused(self.cat.request(Code.CHAT, "", "hoot", to="#guild"), Status.INVALID)

    def test_hand_over(self):
        """After a 76 the other member leads."""
        self.ann.do(Code.GUILD_LEADER, "bob")
        self.assertEqual(self.cat.take().lines, ["JOIN_GUILD Owls|bob|leads"])
        self.assertEqual(self.members(), ["bob", "ann", "cat"])

    def test_outlives_leader(self):
        """The longest-standing member follows a leader who leaves; an empty guild goes."""
        self.ann.do(Code.LEAVE_GUILD)
        self.assertEqual(
            self.bob.take().lines, ["JOIN_GUILD Owls|ann|left", "JOIN_GUILD Owls|cat|leads"]
        )
        self.cat.do(Code.GUILD_EXPEL, "bob")
        self.cat.do(Code.LEAVE_GUILD)
        self.assert_refused(self.dan.request(Code.GUILD, "Owls"), Status.NOT_FOUND)
        self.dan.do(Code.CREATE_GUILD, "Owls")
