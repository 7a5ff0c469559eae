"""Roles, sanctions, reports, and who may join."""

from sqlalchemy import event, func, select
from twisted.internet.defer import Deferred

from linbound.server.accounts.last_seen import WRITE_SECONDS
from linbound.server.moderation.moderation import Moderation, parse_block
from linbound.server.overview import SAMPLE_SECONDS, SAMPLES_KEPT
from linbound.server.social import channels
from linbound.server.social.chat_memory import SECONDS_QUOTED
from linbound.store import accounts, addresses, invitation_codes, tidying
from linbound.store.authority import HOST
from linbound.store.errors import StoreError
from linbound.store.schema import metadata
from linbound.wire.codes import Code, Status
from linbound.wire.community_events import Measure, Role
from linbound.wire.envelope import encode_payload
from linbound.wire.event import decode_event
from linbound.wire.operator_events import TargetInfo
from tests.server.support import LONG_NAMES, ServerTestCase
from tests.support.world import EPOCH, PASSWORD

DAY = 24 * 60 * 60
BARE_LOGIN = f"\nbob\x03{PASSWORD}\0".encode()


class ModerationTestCase(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.mod = self.staff("mod", Role.MODERATOR, "10.9.0.1")
        self.ann = self.world.guest("ann", "10.0.0.1")

    def staff(self, login, role, address=None):
        client = self.world.player(login, address)
        self.run_now(self.world.server.moderation.grant(HOST, login, role))
        return client

    def run_now(self, action):
        result = self.successResultOf(Deferred.fromCoroutine(action))
        self.world.settle()
        return result

    def attempt(self, address, *request):
        return self.world.connect(address, encrypted=True).request(*request)

    def configure(self, **changes):
        self.world.change_settings("community", **changes)

    def audit(self):
        return ["|".join(row.fields[1:]) for row in self.mod.do(Code.AUDIT).only(Code.AUDIT)]


class InspectionTests(ModerationTestCase):
    def inspect(self, *target):
        info, *held, _ = self.mod.do(Code.STANDING, *target)
        return decode_event(info), {decode_event(each).target for each in held}

    def test_what_reaches_a_target(self):
        """A player's measures include those on a block they were seen in, and nobody else's."""
        self.world.guest("bob", "10.0.1.1")
        for target in ("account", "ann"), ("address", "10.0.0.0/24"), ("address", "10.0.1.1"):
            self.mod.do(Code.MUTE, *target, 60, "why")
        self.assertEqual(
            self.inspect("account", "ANN"),
            (TargetInfo("ann", Role.PLAYER, True, True, True), {"ann", "10.0.0.0/24"}),
        )
        self.assertEqual(self.inspect("address", "10.0.0.7")[1], {"10.0.0.0/24"})
        for own in ("account", "mod"), ("address", "10.9.0.0/24"):
            self.assertFalse(self.inspect(*own)[0].subject)

    def test_past_overviews(self):
        """An admin gets the last two minutes, the oldest first."""
        for _ in range(SAMPLES_KEPT + 5):
            self.world.server.history.sample()
            self.world.advance(SAMPLE_SECONDS)
        rows = self.staff("boss", Role.ADMIN).do(Code.PAST_OVERVIEWS)[:-1]
        ages = [round(decode_event(row).seconds_ago) for row in rows]
        self.assertEqual(ages, list(range(120, 0, -SAMPLE_SECONDS)))


class RoleTests(ModerationTestCase):
    def test_told(self):
        """A role is announced when it changes, and at each login."""
        self.assertEqual(self.mod.take().lines, ["ROLE role|moderator"])
        self.assertEqual(
            self.world.return_of(self.mod).take().codes, [Status.DONE, Code.PLAYER_INFO, Code.ROLE]
        )

    def test_players_cannot(self):
        """A player gets 3 for every moderator's request."""
        for request in [
            *((code, "account", "ann", 60, "why") for code in (Code.MUTE, Code.BAN)),
            *(
                (Code.UNBAN, "ban", "account", "ann"),
                (Code.DISCONNECT, "account", "ann", "why"),
                (Code.NOTICE, "hi"),
            ),
            *(
                (Code.BANS,),
                (Code.STANDING, "account", "ann"),
                (Code.PAST_OVERVIEWS,),
                (Code.AUDIT,),
                (Code.REPORTS,),
                (Code.CLOSE_REPORT, 1),
                (Code.SHARED_ADDRESSES, "account", "ann"),
                (Code.INVITATION_CODE,),
            ),
            (Code.ROLE, "ann", "admin"),
        ]:
            self.assert_refused(self.ann.request(*request), Status.FORBIDDEN)
        self.assert_refused(self.world.connect().request(Code.ROLE, "ann", "admin"), Status.INVALID)

    def test_only_downwards(self):
        """Nobody acts on their own role or a higher one."""
        boss = self.staff("boss", Role.ADMIN)
        self.staff("peer", Role.MODERATOR)
        for login in "mod", "peer", "boss":
            for code, *rest in (
                (Code.MUTE, 60, "x"),
                (Code.BAN, 60, "x"),
                (Code.DISCONNECT, "x"),
                (Code.SHARED_ADDRESSES,),
            ):
                self.assert_refused(
                    self.mod.request(code, "account", login, *rest), Status.FORBIDDEN
                )
        self.assert_refused(boss.request(Code.ROLE, "boss", "player"), Status.FORBIDDEN)
        boss.do(Code.MUTE, "account", "mod", 60, "calm down")
        self.assert_refused(
            self.mod.request(Code.UNBAN, "mute", "account", "mod"), Status.FORBIDDEN
        )

    def test_granting(self):
        """An admin gives and takes roles at once; a moderator cannot, and a guest gets none."""
        boss, bob = self.staff("boss", Role.ADMIN), self.world.player("bob")
        self.assert_refused(self.mod.request(Code.ROLE, "bob", "moderator"), Status.FORBIDDEN)
        self.assert_refused(boss.request(Code.ROLE, "ann", "moderator"), Status.INVALID)
        boss.do(Code.ROLE, "bob", "moderator")
        boss.do(Code.ROLE, "mod", "player")
        self.assertEqual(
            [each.request(Code.BANS).code for each in (bob, self.mod)],
            [Status.DONE, Status.FORBIDDEN],
        )

    def test_demoted_meanwhile(self):
        """A request that was waiting when its moderator was demoted is refused."""
        boss = self.staff("boss", Role.ADMIN)
        self.world.store.hold()
        boss.send(Code.ROLE, "mod", "player")
        request = self.mod.send(Code.BAN, "account", "ann", 0, "spite")
        self.world.store.release()
        self.assertEqual((self.mod.ends[request].code, self.ann.closed), (Status.FORBIDDEN, None))

    def test_announcement(self):
        """A notice reaches everyone once, in every channel."""
        self.patch(channels, "CHANNEL_SIZE", 2)
        everyone = [self.ann, *self.world.guests("p1", "p2", "p3", "p4")]
        self.mod.do(Code.NOTICE, "Back in five")
        for client in everyone:
            self.assertEqual(client.take().lines, ["NOTICE announcement|Back in five|0"])


class AccountSanctionTests(ModerationTestCase):
    def test_mute(self):
        """A mute stops all chat and invitations at once, outlasts the login, and runs out."""
        self.world.room(self.ann)
        self.mod.do(Code.MUTE, "account", "ANN", 600, "spam")
        sentence = "You are muted until 2027-01-15 08:10 UTC: spam"
        self.assertEqual(self.ann.take().lines, [f"NOTICE muted|{sentence}|600"])
        for request in (
            (Code.TEAM_CHAT, "hi"),
            (Code.ROOM_CHAT, "hi"),
            (Code.SERVER_CHAT, "hi"),
            (Code.INVITE, "mod"),
            (Code.GUILD_INVITE, "mod"),
            (Code.CREATE_GUILD, "Ha"),
        ):
            self.assertEqual(self.ann.request(*request).lines, [f"BANNED {sentence}"])
        self.world.wall_offset = 599
        ann = self.world.return_of(self.ann)
        self.assertEqual(ann.take().lines[-1], f"NOTICE muted|{sentence}|1")
        self.assert_refused(ann.request(Code.CHAT, "", "hi", to="mod"), Status.BANNED)
        self.world.wall_offset = 600
        ann.do(Code.ROOM_CHAT, "hi")

    def test_two_mutes(self):
        """A player muted by account and by address chats again when both are lifted."""
        targets = ("account", "ann"), ("address", "10.0.0.1")
        for target in targets:
            self.mod.do(Code.MUTE, *target, 0, "spam")
        statuses = []
        for target in targets:
            self.mod.do(Code.UNBAN, "mute", *target)
            statuses.append(
                (self.ann.take()[-1].fields[0], self.ann.request(Code.SERVER_CHAT, "hi").code)
            )
        self.assertEqual(statuses, [("muted", Status.BANNED), ("unmuted", Code.SERVER_CHAT)])

    def test_ban(self):
        """A ban explains itself, closes the connection, and refuses logins until it is undone."""
        bob = self.world.player("bob")
        self.mod.do(Code.BAN, "account", "bob", 0, "cheat")
        sentence = "You are banned for good: cheat"
        self.assertEqual(bob.take().lines, [f"NOTICE banned|{sentence}|0", "CLOSED bob|kicked"])
        for code, secret in (Code.LOGIN, PASSWORD), (Code.TICKET_LOGIN, bob.ticket):
            self.assertEqual(
                self.attempt(None, code, "bob", secret, 1).lines, [f"BANNED {sentence}"]
            )
        self.assertEqual(
            self.mod.do(Code.BANS).lines[0], f"BANS ban|account|bob|{EPOCH:.0f}|0|cheat"
        )
        self.mod.do(Code.UNBAN, "ban", "account", "bob", "sorry")
        self.assert_refused(self.mod.request(Code.UNBAN, "ban", "account", "bob"), Status.NOT_FOUND)
        self.assertEqual(self.world.return_of(bob).login, "bob")
        self.assertEqual(self.audit()[:2], ["mod|unban|bob|0|sorry", "mod|ban|bob|0|cheat"])

    def test_shorter_ban(self):
        """A ban that is shortened ends at its new time."""
        self.mod.do(Code.BAN, "account", "ann", 0, "cheat")
        self.mod.do(Code.BAN, "account", "ann", 60, "on appeal", 1)
        self.world.wall_offset = 60
        self.assertEqual(
            (self.world.return_of(self.ann).login, self.mod.do(Code.BANS).codes),
            ("ann", [Status.DONE]),
        )

    def test_shortening_is_asked_for(self):
        """No ban or mute, of an account or an address, gives way to a shorter one unasked."""
        targets = ("account", "ann"), ("address", "192.0.2.0/24")
        for request in [(code, *target) for code in (Code.MUTE, Code.BAN) for target in targets]:
            for seconds, term in (60, "until 2027-01-15 08:01"), (600, "08:10"), (0, "for good"):
                self.mod.do(*request, seconds, "first")
                before = self.mod.do(Code.BANS).lines, self.audit()
                answer = self.mod.request(*request, 30, "second")
                self.assert_refused(answer, Status.INVALID)
                self.assertIn(term, answer.fields[0])
                self.assertEqual((self.mod.do(Code.BANS).lines, self.audit()), before)
            self.mod.do(*request, 0, "a better reason")
            self.mod.do(*request, 30, "on appeal", 1)
        ends = [row.fields[4] for row in self.mod.do(Code.BANS).only(Code.BANS)]
        self.assertEqual(ends, [f"{EPOCH + 30:.0f}"] * 4)

    def test_ban_during_login(self):
        """A ban that comes while a password is being checked stops that login, in both dialects."""
        self.world.register("bob")
        client, peer = self.world.connect(), self.world.peer()
        self.world.hasher.hold()
        client.send(Code.LOGIN, "bob", PASSWORD, 1)
        peer.exchange(BARE_LOGIN)
        self.mod.do(Code.BAN, "account", "bob", 60, "cheat")
        self.world.hasher.release()
        self.assertEqual((client.take().codes, peer.received), ([Status.BANNED], [b"\n1\0"]))

    def test_bare_player(self):
        """A ban of the account or the address logs a bare player out, and keeps them out."""
        self.world.register("bob")
        for target in ("account", "bob"), ("address", "10.0.0.7"):
            peer = self.world.peer("10.0.0.7")
            peer.exchange(BARE_LOGIN)
            self.mod.do(Code.BAN, *target, 60, "cheat")
            peer.exchange(BARE_LOGIN)
            self.assertEqual(peer.received, [b"\n0\0", b"\xfe\0", b"\n1\0"])
            self.mod.do(Code.UNBAN, "ban", *target)

    def test_disconnect(self):
        """A disconnected player is told why, and may come back."""
        self.mod.do(Code.DISCONNECT, "account", "ann", "cool off")
        self.assertEqual(
            self.ann.take().lines,
            [
                "NOTICE kicked|A moderator has removed you from the server: cool off|0",
                "CLOSED ann|kicked",
            ],
        )
        self.assertEqual(self.world.return_of(self.ann).login, "ann")

    def test_disconnected_owner(self):
        """Another member owns the room of a disconnected owner, and an empty room goes."""
        bob = self.world.guest("bob")
        number = int(self.world.room(self.ann, bob))
        self.mod.do(Code.DISCONNECT, "account", "ann", "cool off")
        self.assertEqual(bob.take().lines[-2:], ["LEFT ann", "OWNER bob"])
        self.mod.do(Code.DISCONNECT, "account", "bob", "cool off")
        self.assert_refused(self.mod.request(Code.JOIN_ROOM, number), Status.NOT_FOUND)

    def test_unfit(self):
        """A sanction with an unfit target, time or reason gets 7, and is not recorded."""
        for fields in [
            *(("account", "ann", 60, why) for why in ("", "a\nb", "\x1b[2J", "x" * 161)),
            *(("address", block, 60, "x") for block in ("ann", "lan", "", "0.0.0.0/0", "2000::/3")),
            ("account", "ann", -1, "x"),
        ]:
            self.assert_refused(self.mod.request(Code.BAN, *fields), Status.INVALID)
        self.assertEqual(self.audit(), ["#host|role|mod|0|moderator"])

    def test_without_a_daemon(self):
        """What the host does through the store alone holds at the next login."""
        self.ann.do(Code.LOGOUT)
        offline = Moderation(self.world.server.backend, None)
        self.run_now(offline.impose(HOST, Measure.BAN, parse_block("10.0.0.0/24"), None, "bots"))
        self.run_now(offline.impose(HOST, Measure.MUTE, "ann", 60, "spam"))
        self.assertEqual(self.world.return_of(self.ann, "10.0.0.9").take().codes, [Status.BANNED])
        self.assertEqual(
            self.world.return_of(self.ann).request(Code.SERVER_CHAT, "hi").code, Status.BANNED
        )

    def test_pages(self):
        """Lists come twenty rows at a time."""
        for number in range(25):
            self.mod.do(Code.BAN, "address", f"192.0.2.{number}", 60, "x")
        rows = [self.mod.do(Code.BANS, page).only(Code.BANS).lines for page in range(3)]
        self.assertEqual(
            ([len(page) for page in rows], len({*rows[0], *rows[1]})), ([20, 5, 0], 25)
        )


class MutedTextTests(ModerationTestCase):
    def mute(self):
        self.mod.do(Code.MUTE, "account", "ann", 600, "spam")

    def room_names(self):
        return [row.fields[1] for row in self.mod.do(Code.ROOMS).only(Code.ROOMS)]

    def test_new_room(self):
        """A muted player can make a room, but names it only when the mute is over."""
        self.mute()
        self.ann.do(Code.CREATE_ROOM, "an insult")
        self.assertEqual(self.room_names(), ["Room 1"])
        self.ann.do(Code.LEAVE_ROOM)
        self.world.wall_offset = 600
        self.ann.do(Code.CREATE_ROOM, "sorry")
        self.assertEqual(self.room_names(), ["sorry"])

    def test_standing_room(self):
        """A mute or a ban takes the name off a room that its target named, and off no other."""
        self.world.guest("eve").do(Code.CREATE_ROOM, "polite")
        for number, (code, leaving) in enumerate(
            [(Code.MUTE, 0), (Code.BAN, 0), (Code.MUTE, Code.LEAVE_ROOM), (Code.BAN, Code.LOGOUT)],
            2,
        ):
            author, heir = self.world.guests(f"author{number}", f"heir{number}")
            self.world.room(author, heir)
            if leaving:
                author.do(leaving)
            self.mod.do(code, "account", author.login, 60, "that name")
        self.assertEqual(self.room_names(), ["polite", *(f"Room {n}" for n in range(2, 6))])

    def test_new_name(self):
        """A muted guest can sign up, but only under the name that it has."""
        self.mute()
        self.assert_refused(self.ann.request(Code.REGISTER, "insult", PASSWORD), Status.BANNED)
        self.ann.do(Code.REGISTER, "ann", PASSWORD)

    def test_friend_request(self):
        """A muted player can accept a friend, but not ask for one."""
        bob = self.world.guest("bob")
        self.mute()
        self.assert_refused(self.ann.request(Code.ADD_FRIEND, "bob"), Status.BANNED)
        self.assertEqual((bob.take(), bob.do(Code.FRIENDS).codes), ([], [Status.DONE]))
        bob.do(Code.ADD_FRIEND, "ann")
        self.assertEqual(self.ann.do(Code.ADD_FRIEND, "bob").fields, ["friend"])

    def test_moderator(self):
        """A muted moderator can neither announce nor give a player a reason to read."""
        self.staff("boss", Role.ADMIN).do(Code.MUTE, "account", "mod", 60, "calm down")
        for request in [
            *((code, "account", "ann", 60, "insult") for code in (Code.MUTE, Code.BAN)),
            *((Code.DISCONNECT, "account", "ann", "insult"), (Code.NOTICE, "insult")),
        ]:
            self.assert_refused(self.mod.request(*request), Status.BANNED)
        self.assertEqual(self.ann.take(), [])

    def test_report(self):
        """A muted player can still complain to the moderators."""
        self.mute()
        self.assertEqual(self.ann.request(Code.REPORT, "mod", "unfair").code, Status.DONE)


class LastSeenTests(ModerationTestCase):
    def seen(self, login="ann"):
        rows = self.mod.do(Code.SHARED_ADDRESSES, "account", login).only(Code.SHARED_ADDRESSES)
        return {row.fields[0]: int(row.fields[2]) - EPOCH for row in rows}

    def stored(self):
        table = metadata.tables["last_seen"]
        query = select(table.c.seen_at).where(table.c.account_id == self.world.account("ann").id)
        return self.world.database.transact(lambda each: each.scalar(query)) - EPOCH

    def test_coming_and_going(self):
        """Each login and each departure counts, at the address that it was from."""
        self.world.wall_offset = 100
        ann = self.world.return_of(self.ann, "10.0.0.1")
        self.assertEqual(self.seen(), {"10.0.0.1": 100})
        self.world.wall_offset = 200
        ann.do(Code.LOGOUT)
        self.world.wall_offset = 300
        self.world.return_of(ann, "10.0.0.2")
        self.assertEqual(self.seen(), {"10.0.0.1": 200, "10.0.0.2": 300})

    def test_silence(self):
        """One who timed out was last seen when last heard from."""
        self.world.advance(20)
        self.ann.do(Code.PLAYER_INFO)
        self.ann.acking = False
        self.world.advance(400)
        self.assertEqual(self.stored(), 20)

    def test_bare_player(self):
        """A login in the bare dialect counts too."""
        self.world.register("bob")
        for self.world.wall_offset in 100, 200:
            self.world.peer("10.0.0.7").exchange(BARE_LOGIN)
        self.assertEqual(self.seen("bob")["10.0.0.7"], 200)

    def test_failed_write(self):
        """A time that the store could not take is written later."""
        self.world.wall_offset = 100
        self.ann.do(Code.LOGOUT)
        self.world.store.error = StoreError("locked")
        self.world.advance(WRITE_SECONDS)
        self.world.store.error = None
        self.world.advance(WRITE_SECONDS)
        self.assertEqual(self.stored(), 100)

    def test_shutdown(self):
        """Those who are online at a shutdown were seen then."""
        self.world.wall_offset = 100
        self.world.shut_down()
        self.assertEqual((self.stored(), self.world.clock.getDelayedCalls()), (100, []))


class AddressSanctionTests(ModerationTestCase):
    def test_every_way_in(self):
        """A banned address loses its players, and gets 2 for logins, guests and registration."""
        bob = self.world.player("bob")
        self.mod.do(Code.BAN, "address", "10.0.0.1", 60, "bots")
        self.assertEqual((self.ann.closed, bob.closed), ("kicked", None))
        for request in (
            (Code.LOGIN, "bob", PASSWORD, 1),
            (Code.TICKET_LOGIN, "bob", bob.ticket, 1),
            (Code.GUEST_LOGIN, "cat", 1),
        ):
            self.assert_refused(self.attempt("10.0.0.1", *request), Status.BANNED)
        self.assert_refused(self.attempt("10.0.0.1", Code.REGISTER, "cat", PASSWORD), Status.BANNED)
        self.assertIsNone(self.world.account("cat"))
        self.assertEqual(self.world.return_of(self.ann).login, "ann")

    def test_extent(self):
        """IPv6 is banned by /64, a block from end to end, and mapped IPv4 as IPv4."""
        for index, (target, inside, outside) in enumerate(
            [
                ("2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"),
                ("2001:db8:5::/48", "2001:db8:5:ffff::1", "2001:db8:6::"),
                ("192.0.2.77/25", "::ffff:192.0.2.127", "192.0.2.128"),
                ("::ffff:198.51.100.1", "198.51.100.1", "198.51.100.0"),
                ("32.0.0.0/8", "32.255.255.255", "2001:db8:9::1"),
            ]
        ):
            self.mod.do(Code.BAN, "address", target, 60, "x")
            codes = [
                self.attempt(each, Code.GUEST_LOGIN, f"p{index}x", 1).code
                for each in (inside, outside)
            ]
            self.assertEqual(codes, [Status.BANNED, Status.DONE], target)

    def test_moved_away(self):
        """A player who once used an address, and is now elsewhere, is left alone."""
        ann = self.world.return_of(self.ann, "10.0.5.5")
        self.mod.do(Code.DISCONNECT, "address", "10.0.0.1", "bots")
        self.assertIsNone(ann.closed)

    def test_own_address(self):
        """A moderator cannot ban a block that holds their own address."""
        self.assert_refused(
            self.mod.request(Code.BAN, "address", "10.0.0.0/8", 60, "oops"), Status.FORBIDDEN
        )
        self.assertIsNone(self.ann.closed)

    def test_staff_are_exempt(self):
        """A ban or mute of an address does not touch an admin who is there."""
        boss = self.staff("boss", Role.ADMIN, "10.0.0.1")
        for code in Code.MUTE, Code.BAN:
            self.mod.do(code, "address", "10.0.0.1", 0, "coup")
        self.assertIsNone(boss.closed)
        self.world.player("boss", "10.0.0.1").do(Code.SERVER_CHAT, "still here")

    def test_muted_address(self):
        """A new guest is no way round the mute of an address."""
        self.mod.do(Code.MUTE, "address", "10.0.0.1", 60, "spam")
        self.assert_refused(
            self.world.guest("ann2", "10.0.0.1").request(Code.SERVER_CHAT, "hi"), Status.BANNED
        )

    def test_login_like_an_address(self):
        """An account named like an address is banned as an account."""
        namesake = self.world.guest("10.0.0.1")
        self.mod.do(Code.BAN, "account", "10.0.0.1", 60, "x")
        self.assertEqual((namesake.closed, self.ann.closed), ("kicked", None))

    def test_sharing(self):
        """A 167 lists the accounts seen where one was, without those of higher roles."""
        self.world.return_of(self.ann, "fd00::1")
        self.world.guest("alt", "fd00::2")
        self.world.guest("other")
        self.staff("boss", Role.ADMIN, "10.0.0.1")
        self.mod.do(Code.BAN, "account", "alt", 60, "x")
        rows = self.mod.do(Code.SHARED_ADDRESSES, "account", "ann").only(Code.SHARED_ADDRESSES)
        self.assertEqual(
            sorted((*row.fields[:2], row.fields[3]) for row in rows),
            [("10.0.0.1", "ann", "0"), ("fd00::/64", "alt", "1"), ("fd00::/64", "ann", "0")],
        )
        self.assertEqual(
            self.mod.do(Code.SHARED_ADDRESSES, "address", "fd00::/32").codes,
            [Code.SHARED_ADDRESSES, Code.SHARED_ADDRESSES, Status.DONE],
        )


class ReportTests(ModerationTestCase):
    def setUp(self):
        super().setUp()
        self.bob, self.cat = self.world.guests("bob", "cat")

    def chat_of(self, number):
        return [
            "|".join(row.fields[2:])
            for row in self.mod.do(Code.REPORTS, "", number).only(Code.REPORTS)[1:]
        ]

    def test_what_was_heard(self):
        """A report quotes what its subject said within the reporter's hearing, and no more."""
        number = self.world.room(self.bob)
        self.bob.do(Code.ROOM_CHAT, "before ann came")
        self.ann.do(Code.JOIN_ROOM, number)
        self.bob.do(Code.ROOM_CHAT, "room")
        self.bob.do(Code.TEAM_CHAT, "other team")
        self.ann.do(Code.ROOM_CHAT, "ann's own")
        for to in "cat", "ann", "CHANNEL", "SERVER":
            self.bob.do(Code.CHAT, "", f"to {to}", to=to)
        self.ann.do(Code.LEAVE_ROOM)
        self.bob.do(Code.ROOM_CHAT, "after ann left")
        self.bob.do(Code.INVITE, "ann")
        self.bob.do(Code.LOGOUT)
        [filed] = self.ann.do(Code.REPORT, "bob", "rude").fields
        self.assertEqual(
            self.chat_of(filed),
            ["ROOM|room", "whisper|to ann", "CHANNEL|to CHANNEL", "SERVER|to SERVER"],
        )

    def test_only_lately(self):
        """Every line is quoted, unless it is an hour old."""
        for line in range(25):
            self.bob.do(Code.CHAT, "", line, to="CHANNEL")
            self.world.advance(1)
        self.assertEqual(
            self.chat_of(*self.ann.do(Code.REPORT, "bob", "x").fields),
            [f"CHANNEL|{n}" for n in range(25)],
        )
        self.world.advance(3600)
        self.mod, cat = self.world.return_of(self.mod), self.world.return_of(self.cat)
        self.assertEqual(self.chat_of(*cat.do(Code.REPORT, "bob", "x").fields), [])

    def remember(self, texts):
        """Have bob say these to everyone, without the time that it would take."""
        bob, now = self.world.account("bob"), self.world.clock.seconds()
        for text in texts:
            payload = encode_payload(Code.SERVER_CHAT, text.encode(), b"bob", b"SERVER")
            self.world.server.chat.remember(bob.id, None, payload, now)

    def test_filler(self):
        """All the filler that fits in an hour hides no insult, and a moderator gets it all."""
        self.bob.do(Code.CHAT, "", "insult", to="ann")
        self.remember(f"{n:0200}" for n in range(7200))
        chat = self.chat_of(*self.ann.do(Code.REPORT, "bob", "x").fields)
        self.assertEqual((chat[0], len(chat), self.mod.closed), ("whisper|insult", 7201, None))

    def test_flood_by_others(self):
        """Twenty who flood the chat push out only their own lines, and memory stays bounded."""
        self.bob.do(Code.CHAT, "", "insult", to="ann")
        self.remember(map(str, range(100)))
        memory, now = self.world.server.chat, self.world.clock.seconds()
        limit = self.world.settings.community.remembered_lines
        for number in range(2 * limit):
            memory.remember(1000 + number % 20, None, b"filler", now)
        self.assertLessEqual(sum(map(len, memory._lines.values())), limit)
        chat = self.chat_of(*self.ann.do(Code.REPORT, "bob", "x").fields)
        self.assertEqual((chat[0], len(chat)), ("whisper|insult", 101))
        memory.remember(1000, None, b"filler", now + SECONDS_QUOTED + 1)
        self.assertEqual(list(memory._lines), [1000])

    def test_evidence_is_rationed(self):
        """Reports cannot fill the disk. Each address has a ration, which no refusal uses."""
        self.world.server.chat._further_lines.set_rate(0.001, 100)
        self.remember(map(str, range(80)))
        reporters = self.ann, *(self.world.guest(name, "10.0.0.1") for name in ("eve", "fay"))
        sizes = []
        for reporter in *reporters, self.cat:
            sizes.append(len(self.chat_of(*reporter.do(Code.REPORT, "bob", "x").fields)))
            self.assert_refused(reporter.request(Code.REPORT, "bob", "again"), Status.INVALID)
        self.assertEqual(sizes, [80, 60, 20, 80])

    def test_life_of_a_report(self):
        """Moderators are told of a report, list it until it is closed, and close it once."""
        self.mod.take()
        self.ann.do(Code.REPORT, "bob", "rude")
        self.assertEqual(self.mod.take().lines, ["NOTICE report|Report 1 is about bob.|0"])
        self.assert_refused(self.ann.request(Code.REPORT, "bob", "again"), Status.INVALID)
        self.assertEqual(
            self.mod.do(Code.REPORTS).lines,
            [f"REPORTS report|1|{EPOCH:.0f}|ann|bob|1|rude", "DONE"],
        )
        self.mod.do(Code.CLOSE_REPORT, 1, "warned")
        self.assert_refused(self.mod.request(Code.CLOSE_REPORT, 1), Status.INVALID)
        self.assertEqual(self.mod.do(Code.REPORTS).codes, [Status.DONE])
        self.assertEqual(self.audit()[0], "mod|close report|bob|0|1: warned")

    def test_about_a_moderator(self):
        """A report about a moderator is for an admin, and hidden from moderators."""
        boss = self.staff("boss", Role.ADMIN)
        self.mod.take()
        self.ann.do(Code.REPORT, "mod", "unfair")
        self.assertEqual(self.mod.take().codes + self.mod.do(Code.REPORTS).codes, [0])
        self.assert_refused(self.mod.request(Code.CLOSE_REPORT, 1), Status.NOT_FOUND)
        self.assertEqual(boss.do(Code.REPORTS).codes, [Code.REPORTS, Status.DONE])

    def test_bounds(self):
        """A player has ten reports open at most, and an address files twenty an hour."""
        names = [client.login for client in self.world.guests(*(f"p{n}x" for n in range(11)))]
        reporters = self.ann, *(self.world.guest(name, "10.0.0.1") for name in ("eve", "fay"))
        codes = [each.request(Code.REPORT, name, "x").code for each in reporters for name in names]
        self.assertEqual(
            codes, [Status.DONE] * 10 + [Status.FULL] + [Status.DONE] * 10 + [Status.BUSY] * 12
        )

    def test_longest(self):
        """The longest names, reason and chat fit in their messages."""
        author, reporter = self.world.guests(*LONG_NAMES[:2])
        author.do(Code.CHAT, "", "é" * 400, to=reporter.login)
        [filed] = reporter.do(Code.REPORT, author.login, "é" * 200).fields
        self.assertEqual(self.chat_of(filed), ["whisper|" + "é" * 400])


class AdmissionTests(ModerationTestCase):
    overrides = ("daemon.trace=10.0.0.0/8",)

    def admission(self):
        return self.attempt(None, Code.ROLE).lines

    def test_no_guests(self):
        """With guests off, neither new nor returning ones get in, and registration works."""
        self.assertEqual(self.admission(), ["ROLE admission|1|open"])
        self.configure(guests=False)
        self.assertEqual(self.admission(), ["ROLE admission|0|open"])
        self.assert_refused(self.attempt(None, Code.GUEST_LOGIN, "bob", 1), Status.FORBIDDEN)
        self.assert_refused(
            self.attempt(None, Code.TICKET_LOGIN, "ann", self.ann.ticket, 1), Status.FORBIDDEN
        )
        self.assertEqual(self.world.player("bob").login, "bob")

    def test_closed(self):
        """A closed server makes no account or guest, even for a code; old accounts get in."""
        code = self.mod.do(Code.INVITATION_CODE).fields[0]
        self.configure(registration="closed")
        self.assertEqual(self.admission(), ["ROLE admission|0|closed"])
        for request in (Code.REGISTER, "bob", PASSWORD, code), (Code.GUEST_LOGIN, "bob", 1):
            self.assert_refused(self.attempt(None, *request), Status.FORBIDDEN)
        self.assert_refused(self.ann.request(Code.REGISTER, "ann", PASSWORD), Status.FORBIDDEN)
        self.assertEqual(self.world.return_of(self.ann).login, "ann")

    def test_code(self):
        """A code registers one account however it is typed, and a refusal does not spend it."""
        self.configure(registration="invitation")
        code = self.mod.do(Code.INVITATION_CODE).fields[0]
        for request in (
            (Code.GUEST_LOGIN, "bob", 1),
            (Code.REGISTER, "bob", PASSWORD),
            (Code.REGISTER, "bob", PASSWORD, "AAAA"),
        ):
            self.assert_refused(self.attempt(None, *request), Status.FORBIDDEN)
        self.assert_refused(
            self.attempt(None, Code.REGISTER, "ann", PASSWORD, code), Status.INVALID
        )
        typed = f" {code.lower().replace('-', ' ')}\n"
        self.assertEqual(
            self.attempt(None, Code.REGISTER, "bob", PASSWORD, typed).code, Status.DONE
        )
        self.assert_refused(
            self.attempt(None, Code.REGISTER, "cat", PASSWORD, code), Status.FORBIDDEN
        )
        self.assertEqual(self.audit()[0], f"mod|admit|bob|0|{invitation_codes.id_of(code)}")

    def test_race_for_a_code(self):
        """Of two who offer one code at once, one gets an account."""
        self.configure(registration="invitation")
        code, bob = self.mod.do(Code.INVITATION_CODE).fields[0], self.world.connect()
        self.world.hasher.hold()
        self.ann.send(Code.REGISTER, "ann", PASSWORD, code)
        bob.send(Code.REGISTER, "bob", PASSWORD, code)
        self.world.hasher.release()
        self.assertEqual(
            (self.ann.take().codes, bob.take().codes), ([Status.DONE], [Status.FORBIDDEN])
        )

    def test_code_expires(self):
        """A code stops working after its time."""
        self.configure(registration="invitation")
        code = self.mod.do(Code.INVITATION_CODE, 60).fields[0]
        self.world.wall_offset = 60
        self.assert_refused(
            self.attempt(None, Code.REGISTER, "bob", PASSWORD, code), Status.FORBIDDEN
        )

    def test_code_is_secret(self):
        """A code is in neither the database's files nor the trace."""
        code = self.mod.do(Code.INVITATION_CODE).fields[0]
        self.attempt(None, Code.REGISTER, "bob", PASSWORD, code)
        stored = b"".join(file.read_bytes() for file in self.world.folder.iterdir())
        everything = "\n".join([stored.decode("latin-1"), *self.world.log])
        self.assertIn("code 168", everything)
        self.assertFalse(code in everything or code.replace("-", "") in everything)


class UpkeepTests(ModerationTestCase):
    def counts(self, *names):
        queries = [select(func.count()).select_from(metadata.tables[name]) for name in names]
        return self.world.database.transact(lambda each: [each.scalar(q) for q in queries])

    def test_ticket_login_is_cheap(self):
        """A second ticket login in a day is one transaction of three reads."""
        statements = []
        engine = self.world.database.transact(lambda connection: connection.engine)
        event.listen(engine, "before_cursor_execute", lambda *args: statements.append(args[2]))
        self.world.wall_offset = DAY - 1
        self.world.return_of(self.ann, "10.0.0.1")
        verbs = [each.split()[0] for each in statements]
        self.assertIn(verbs, (["SELECT"] * 3, ["BEGIN", *["SELECT"] * 3]))

    def test_addresses_are_bounded(self):
        """An account's sixteen newest addresses are kept."""
        for number in range(20):
            self.world.advance(1)
            self.world.return_of(self.ann, f"10.0.1.{number}")
        rows = self.mod.do(Code.SHARED_ADDRESSES, "account", "ann").only(Code.SHARED_ADDRESSES)
        self.assertEqual([row.fields[0] for row in rows], [f"10.0.1.{n}" for n in range(19, 3, -1)])

    def test_abandoned_guests(self):
        """Guests not seen since a time are found, even when their addresses have been purged."""
        self.world.guest("bob")
        self.world.wall_offset = 10 * DAY
        self.world.return_of(self.ann, "10.0.0.1")
        self.world.database.transact(tidying.purge, EPOCH + 200 * DAY)
        found = self.world.database.transact(addresses.abandoned_guests, EPOCH + DAY, 10)
        self.assertEqual(found, [self.world.account("bob").id])

    def test_purge(self):
        """A purge keeps what is current, and in time deletes all but what has no end."""
        bob, cat, _ = self.world.guests("bob", "cat", "dan")
        self.ann.do(Code.SERVER_CHAT, "hi")
        bob.do(Code.REPORT, "ann", "x")
        bob.do(Code.CREATE_GUILD, "Owls")
        bob.do(Code.GUILD_INVITE, "ann")
        cat.do(Code.CREATE_GUILD, "Bats")
        for request in [
            *((code, "account", "ann", 60, "x") for code in (Code.MUTE, Code.BAN)),
            *((Code.BAN, "account", "dan", 0, "x"), (Code.BAN, "address", "192.0.2.1", 60, "x")),
            *((Code.CLOSE_REPORT, 1), (Code.INVITATION_CODE,)),
        ]:
            self.mod.do(*request)
        tables = (
            *("bans", "guilds", "mutes", "address_sanctions", "invitation_codes", "sightings"),
            *("guild_invitations", "reports", "report_lines", "audit_log"),
        )
        before = self.counts(*tables)
        self.world.database.transact(tidying.purge, EPOCH + 59)
        self.assertEqual((self.counts(*tables), all(before)), (before, True))
        self.world.database.transact(accounts.delete, self.world.account("cat").id)
        self.world.database.transact(tidying.purge, EPOCH + 366 * DAY)
        self.assertEqual(self.counts(*tables), [1, 1] + [0] * 8)
