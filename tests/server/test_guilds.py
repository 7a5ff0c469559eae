"""Guilds and their chat."""

from linbound.store import guilds
from tests.server.support import ServerTestCase


class GuildTests(ServerTestCase):
    def setUp(self):
        """Ann leads the Owls, which cat and then bob have joined; dan is outside."""
        super().setUp()
        self.ann, self.bob, self.cat, self.dan = self.world.guests("ann", "bob", "cat", "dan")
        self.ann.do(70, "Owls")
        for member in self.cat, self.bob:
            self.world.advance(1)
            self.ann.do(71, member.login)
            member.do(72, "owls")
        for client in self.ann, self.cat:
            client.take()

    def members(self):
        return [row.fields[1] for row in self.dan.do(74, "Owls").only(74)]

    def test_list(self):
        """The leader comes first, and only members see who is online."""
        self.cat.do(255)
        self.assertEqual(
            self.bob.do(74).lines,
            ["74 Owls|ann|1|0|1", "74 Owls|cat|0|0|0", "74 Owls|bob|0|0|1", "0"],
        )
        self.assertEqual({row.fields[4] for row in self.dan.do(74, "OWLS").only(74)}, {"0"})

    def test_in_player_info(self):
        """A 220 names the guild, at login and whether or not its player is online."""
        self.cat.do(255)
        self.assertEqual([self.dan.do(220, who).fields[2] for who in ("ann", "cat")], ["Owls"] * 2)
        self.assertEqual(self.world.return_of(self.cat).take().only(220)[0].fields[2], "Owls")

    def test_names(self):
        """A name that is taken, looks taken or is unfit gets 7."""
        for name in "OWLS", "Оwls", "0wls", "a b", "x", "#guild", "a\u200bb":
            self.assert_refused(self.dan.request(70, name), 7)

    def test_one_guild_each(self):
        """A member can neither found another guild nor be invited to one."""
        self.assert_refused(self.bob.request(70, "Bats"), 7)
        self.dan.do(70, "Bats")
        self.assert_refused(self.dan.request(71, "bob"), 7)

    def test_invitation(self):
        """Joining takes an invitation, which is pushed, listed, and gone once declined."""
        self.assert_refused(self.dan.request(72, "Owls"), 3)
        self.ann.do(71, "dan")
        self.assertEqual(self.dan.take().lines, ["71 Owls|ann"])
        self.assertEqual(self.dan.do(74).lines, ["71 Owls|ann", "0"])
        self.dan.do(73, "Owls")
        self.assert_refused(self.dan.request(72, "Owls"), 3)

    def test_invitation_expires(self):
        """An invitation lasts two weeks."""
        self.ann.do(71, "dan")
        self.world.wall_offset += guilds.INVITATION_LIFETIME
        self.assert_refused(self.dan.request(72, "Owls"), 3)

    def test_invitations_are_bounded(self):
        """Past the limit, a new invitation takes the place of the oldest."""
        self.patch(guilds, "INVITATIONS_KEPT", 1)
        self.ann.do(71, "dan")
        eve = self.world.guest("eve")
        eve.do(70, "Bats")
        eve.do(71, "dan")
        self.assertEqual(self.dan.do(74).lines, ["71 Bats|eve", "0"])

    def test_full(self):
        """A full guild takes nobody, and the invitation is kept for later."""
        self.ann.do(71, "dan")
        self.patch(guilds, "MAX_MEMBERS", 3)
        self.assert_refused(self.dan.request(72, "Owls"), 6)
        self.bob.do(73)
        self.assertEqual(self.dan.do(72, "Owls").lines, ["72 Owls|dan|joined", "0"])

    def test_only_the_leader(self):
        """Only the leader invites, expels and hands over, and only among members."""
        for code, login in (71, "dan"), (75, "cat"), (76, "bob"):
            self.assert_refused(self.bob.request(code, login), 3)
        for code, login in (75, "dan"), (75, "ann"), (76, "dan"):
            self.assert_refused(self.ann.request(code, login), 4)

    def test_chat(self):
        """Guild chat reaches the members and nobody else, not even one just expelled."""
        self.ann.do(75, "cat")
        self.assertEqual(self.bob.do(100, "", "hoot", to="#guild").end.recipient, b"#guild")
        self.assertEqual(self.ann.take().lines, ["100 bob|hoot"])
        self.assertEqual(self.cat.take().lines + self.dan.take().lines, ["72 Owls|cat|expelled"])
        self.assert_refused(self.cat.request(100, "", "hoot", to="#guild"), 7)

    def test_hand_over(self):
        """After a 76 the other member leads."""
        self.ann.do(76, "bob")
        self.assertEqual(self.cat.take().lines, ["72 Owls|bob|leads"])
        self.assertEqual(self.members(), ["bob", "ann", "cat"])

    def test_outlives_leader(self):
        """The longest-standing member follows a leader who leaves; an empty guild goes."""
        self.ann.do(73)
        self.assertEqual(self.bob.take().lines, ["72 Owls|ann|left", "72 Owls|cat|leads"])
        self.cat.do(75, "bob")
        self.cat.do(73)
        self.assert_refused(self.dan.request(74, "Owls"), 4)
        self.dan.do(70, "Owls")
