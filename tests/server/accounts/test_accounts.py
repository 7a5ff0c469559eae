"""Registering, the three ways to log in, and their limits."""

from linbound.store import accounts
from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase, trade_shots
from tests.support.world import PASSWORD, logged_in

DAY = 24 * 60 * 60


class AccountTestCase(ServerTestCase):
    def attempt(self, *request, address=None):
        """The status that a new connection gets."""
        return self.world.connect(address).request(*request).code

    def ban(self, login, until=None):
        account_id = self.world.account(login).id
        self.world.database.transact(accounts.ban, account_id, "rude", until, 0)


class RegisterTests(AccountTestCase):
    def test_does_not_log_in(self):
        """A 21 gets a 0, and the connection is still not logged in."""
        client = self.world.connect()
        self.assertEqual(client.request(Code.REGISTER, "ann", PASSWORD).codes, [Status.DONE])
        self.assert_refused(client.request(Code.PLAYER_INFO), Status.INVALID)

    def test_unfit_names(self):
        """A name that is taken, looks taken, is a scope or is unfit gets 7, from 21 and 24."""
        self.world.register("paco")
        client = self.world.connect()
        for name in [
            *("PACO", "расо", "room", "SERVER", "#ann", "a", "a" * 17),
            *("a b", "an\u200bn", "an\nn", "\x1b[2Jann", ""),
        ]:
            self.assert_refused(client.request(Code.REGISTER, name, PASSWORD), Status.INVALID)
            self.assert_refused(client.request(Code.GUEST_LOGIN, name, 1), Status.INVALID)

    def test_any_script(self):
        """Ordinary names in any script are welcome."""
        for name in "Zoë", "Дмитрий", "山田", "محمد", "सीता":
            self.assertEqual(self.world.player(name).login, name)

    def test_password_length(self):
        """A password has 8 to 128 bytes."""
        statuses = [
            self.attempt(Code.REGISTER, f"p{size}", "x" * size) for size in (7, 8, 128, 129)
        ]
        self.assertEqual(statuses, [Status.INVALID, Status.DONE, Status.DONE, Status.INVALID])

    def test_password_is_prepared(self):
        """A password matches however its accents were composed."""
        self.attempt(Code.REGISTER, "ann", "caf\u00e9 noir")
        self.assertEqual(self.attempt(Code.LOGIN, "ann", "cafe\u0301 noir", 1), Status.DONE)

    def test_race_for_a_name(self):
        """Of two who register one name at once, one gets it."""
        clients = [self.world.connect(), self.world.connect()]
        self.world.hasher.hold()
        for client in clients:
            client.send(Code.REGISTER, "ann", PASSWORD)
        self.world.hasher.release()
        self.assertEqual(
            [client.take().codes for client in clients], [[Status.DONE], [Status.INVALID]]
        )


class LoginTests(AccountTestCase):
    def test_welcome(self):
        """A login in any case gets the name as registered and a ticket, then a 220."""
        self.world.register("Ann")
        client = self.world.connect()
        answer = client.request(Code.LOGIN, "aNN", PASSWORD, 1)
        self.assertEqual(
            answer.lines, [f"DONE Ann|{client.ticket}", "PLAYER_INFO Ann|0||1000|0|0|0|"]
        )
        self.assertEqual(
            [(m.response_id, m.sender) for m in answer], [(1, b"SERVER"), (0, b"SERVER")]
        )

    def test_order_of_refusals(self):
        """With everything wrong, mending one thing at a time gives 23, 4, 3, 2, 6 and 7."""
        for code in Code.LOGIN, Code.TICKET_LOGIN:
            world = self.rebuild("linbound.max_players=1")
            ann = world.player("ann")
            ann.do(Code.LOGOUT)
            bob, secret = world.guest("bob"), PASSWORD if code == Code.LOGIN else ann.ticket
            world.change_settings("linbound", min_level=1)
            self.ban("ann", world.wall_time() + DAY)
            client = world.connect()
            self.assert_refused(
                client.request(code, "nobody", "wrong", 2), Status.UNSUPPORTED_VERSION
            )
            self.assert_refused(client.request(code, "nobody", "wrong", 1), Status.NOT_FOUND)
            self.assert_refused(client.request(code, "ann", "wrong", 1), Status.FORBIDDEN)
            self.assert_refused(client.request(code, "ann", secret, 1), Status.BANNED)
            world.wall_offset += DAY
            self.assert_refused(client.request(code, "ann", secret, 1), Status.FULL)
            bob.do(Code.LOGOUT)
            self.assert_refused(client.request(code, "ann", secret, 1), Status.INVALID)

    def test_last_place(self):
        """Two slow logins cannot both take the last place."""
        world = self.rebuild("linbound.max_players=1")
        ann, bob = world.connect(), world.connect()
        world.store.hold()
        ann.send(Code.GUEST_LOGIN, "ann", 1)
        bob.send(Code.GUEST_LOGIN, "bob", 1)
        world.store.release()
        self.assertEqual(
            (ann.take().codes, bob.take().codes), ([Status.DONE, Code.PLAYER_INFO], [Status.FULL])
        )

    def test_replaces(self):
        """A second login replaces the first, even on a full server."""
        world = self.rebuild("linbound.max_players=1")
        first, second = world.player("ann"), world.player("ANN")
        self.assertEqual(first.take().lines, ["CLOSED ann|replaced"])
        self.assertEqual(
            (second.request(Code.PING).code, len(logged_in(world.server))), (Code.PONG, 1)
        )

    def test_two_at_once(self):
        """Two logins at once to one account need only one place, and the later stays."""
        world = self.rebuild("linbound.max_players=1")
        world.register("ann")
        first, second = world.connect(), world.connect()
        world.store.hold()
        for client in first, second:
            client.send(Code.LOGIN, "ann", PASSWORD, 1)
        world.store.release()
        self.assertEqual(
            (first.closed, second.take().codes), ("replaced", [Status.DONE, Code.PLAYER_INFO])
        )

    def test_replacing_takes_no_place(self):
        """A slow second login does not keep a newcomer from the last place."""
        world = self.rebuild("linbound.max_players=2")
        world.player("ann")
        again, bob = world.connect(), world.connect()
        world.store.hold()
        again.send(Code.LOGIN, "ann", PASSWORD, 1)
        world.store.step()
        bob.send(Code.GUEST_LOGIN, "bob", 1)
        world.store.release()
        self.assertEqual((again.login, bob.login), ("ann", "bob"))

    def test_failure_replaces_nothing(self):
        """A wrong password leaves the account's player alone."""
        ann = self.world.player("ann")
        self.assertEqual(
            (self.attempt(Code.LOGIN, "ann", "wrong", 1), ann.closed), (Status.FORBIDDEN, None)
        )

    def test_closed_meanwhile(self):
        """A login that outlasts its connection logs nobody in and replaces nobody."""
        ann, late = self.world.player("ann"), self.world.connect()
        self.world.hasher.hold()
        late.send(Code.LOGIN, "ann", PASSWORD, 1)
        self.world.advance(31)
        self.world.hasher.release()
        self.assertEqual((late.heard.codes, ann.closed), ([Code.CLOSED], None))

    def test_player_info(self):
        """A 220 describes oneself, or anyone online or not; an unknown login gets 4."""
        self.world.register("Cat")
        ann, _ = self.world.guests("ann", "Bob")
        logins = [ann.request(Code.PLAYER_INFO, name).fields[0] for name in ("", "bob", "cat")]
        self.assertEqual(logins, ["ann", "Bob", "Cat"])
        for name in "nobody", "no body":
            self.assert_refused(ann.request(Code.PLAYER_INFO, name), Status.NOT_FOUND)


class TicketTests(AccountTestCase):
    def test_no_hash(self):
        """A ticket logs in while the password hashers are all taken."""
        ann = self.world.player("ann")
        self.world.hasher.hold()
        self.assertEqual(self.world.return_of(ann).take().codes, [Status.DONE, Code.PLAYER_INFO])

    def test_other_account(self):
        """A ticket opens only its own account."""
        ann, _ = self.world.guests("ann", "bob")
        self.assertEqual(self.attempt(Code.TICKET_LOGIN, "bob", ann.ticket, 1), Status.FORBIDDEN)

    def test_expiry(self):
        """A full account's unused ticket lasts 30 days."""
        ann, bob = self.world.player("ann"), self.world.player("bob")
        self.world.wall_offset = 29 * DAY
        self.assertEqual(self.attempt(Code.TICKET_LOGIN, "ann", ann.ticket, 1), Status.DONE)
        self.world.wall_offset = 31 * DAY
        self.assertEqual(self.attempt(Code.TICKET_LOGIN, "bob", bob.ticket, 1), Status.FORBIDDEN)

    def test_nothing_stored_in_clear(self):
        """The database's files hold neither password nor ticket."""
        ann = self.world.player("ann")
        stored = b"".join(file.read_bytes() for file in self.world.folder.iterdir())
        found = [text.encode() in stored for text in ("argon2id", PASSWORD, ann.ticket)]
        self.assertEqual(found, [True, False, False])

    def test_change_password(self):
        """A 20 ends the old password and every ticket."""
        first, ann = self.world.player("ann"), self.world.player("ann")
        self.assertEqual(
            ann.request(Code.CHANGE_PASSWORD, PASSWORD, "something new").codes, [Status.DONE]
        )
        old = [
            (Code.TICKET_LOGIN, first.ticket),
            (Code.TICKET_LOGIN, ann.ticket),
            (Code.LOGIN, PASSWORD),
        ]
        self.assertEqual([self.attempt(code, "ann", secret, 1) for code, secret in old], [3] * 3)
        self.assertEqual(self.attempt(Code.LOGIN, "ann", "something new", 1), Status.DONE)

    def test_refused_change(self):
        """A 20 with a wrong old password or an unfit new one has no effect."""
        ann = self.world.player("ann")
        self.assert_refused(
            ann.request(Code.CHANGE_PASSWORD, "wrong", "something new"), Status.FORBIDDEN
        )
        self.assert_refused(ann.request(Code.CHANGE_PASSWORD, PASSWORD, "short"), Status.INVALID)
        self.assertEqual(self.attempt(Code.TICKET_LOGIN, "ann", ann.ticket, 1), Status.DONE)

    def test_login_overtaken_by_change(self):
        """A login by the old password that is still being checked at a change gets no ticket."""
        ann, other = self.world.player("ann"), self.world.connect()
        self.world.hasher.hold()
        ann.send(Code.CHANGE_PASSWORD, PASSWORD, "something new")
        self.world.hasher.step()
        other.send(Code.LOGIN, "ann", PASSWORD, 1)
        self.world.hasher.release()
        self.assertEqual(
            (ann.take().codes, other.take().codes), ([Status.DONE], [Status.FORBIDDEN])
        )


class GuestTests(AccountTestCase):
    def test_only_by_ticket(self):
        """A guest's account opens by ticket alone, and has no password to change."""
        ann = self.world.guest("ann")
        self.assert_refused(ann.request(Code.CHANGE_PASSWORD, "", "something new"), Status.INVALID)
        ann.do(Code.LOGOUT)
        self.assertEqual(
            [self.attempt(Code.GUEST_LOGIN, "ann", 1), self.attempt(Code.LOGIN, "ann", "", 1)],
            [Status.INVALID, Status.FORBIDDEN],
        )
        self.assertEqual(self.world.return_of(ann).login, "ann")

    def test_refusals(self):
        """A guest who is refused for version or level leaves no account."""
        self.rebuild("linbound.min_level=1")
        self.assertEqual(
            [self.attempt(Code.GUEST_LOGIN, "ann", 2), self.attempt(Code.GUEST_LOGIN, "ann", 1)],
            [Status.UNSUPPORTED_VERSION, Status.INVALID],
        )
        self.assertIsNone(self.world.account("ann"))

    def test_promotion(self):
        """A guest's 21 makes the same account a full one, with its progress."""
        ann, bob = self.world.guests("ann", "bob")
        self.world.match(ann, bob)
        trade_shots(self.world, ann, bob)
        bob.do(Code.LEAVE_ROOM)
        ann.do(Code.REGISTER, "ann", PASSWORD)
        self.assertEqual(
            self.world.player("ann").request(Code.PLAYER_INFO).fields[4:7], ["100", "1", "1"]
        )

    def test_new_name(self):
        """A guest may register under another name, and goes by it at once."""
        ann, bob = self.world.guests("ann", "bob")
        self.assert_refused(ann.request(Code.REGISTER, "bob", PASSWORD), Status.INVALID)
        ann.do(Code.REGISTER, "Anna", PASSWORD)
        bob.do(Code.CHAT, "", "hi", to="anna")
        self.assertEqual(ann.take().lines, ["CHAT bob|hi"])
        self.assert_refused(bob.request(Code.PLAYER_INFO, "ann"), Status.NOT_FOUND)
        self.assertEqual(ann.request(Code.LOGOUT).lines, ["CLOSED Anna|logout"])

    def test_no_new_name_in_a_room(self):
        """A guest in a room cannot change name."""
        ann = self.world.guest("ann")
        self.world.room(ann)
        self.assert_refused(ann.request(Code.REGISTER, "anna", PASSWORD), Status.INVALID)

    def test_login_during_new_name(self):
        """While a guest's name is changing, no second login can take a seat under the old one."""
        ann = self.world.guest("ann")
        self.world.hasher.hold()
        ann.send(Code.REGISTER, "anna", PASSWORD)
        self.assertEqual(self.attempt(Code.TICKET_LOGIN, "ann", ann.ticket, 1), Status.BUSY)
        self.world.hasher.release()
        self.assertEqual(self.attempt(Code.TICKET_LOGIN, "anna", ann.ticket, 1), Status.DONE)


class LimitTests(AccountTestCase):
    def test_failed_logins(self):
        """Ten failures stop that /64 from trying that account for a while, and nobody else."""
        self.world.register("ann")
        self.world.register("bob")
        guesses = [
            self.attempt(Code.LOGIN, "ann", "x", 1, address=f"fd00::{n}") for n in range(1, 12)
        ]
        self.assertEqual(guesses, [3] * 10 + [5])
        self.assertEqual(
            self.attempt(Code.LOGIN, "ANN", PASSWORD, 1, address="fd00::99"), Status.BUSY
        )
        self.assertEqual(
            self.attempt(Code.LOGIN, "bob", PASSWORD, 1, address="fd00::1"), Status.DONE
        )
        self.assertEqual(
            self.attempt(Code.LOGIN, "ann", PASSWORD, 1, address="fd00:0:0:1::1"), Status.DONE
        )
        self.world.advance(60)
        self.assertEqual(
            self.attempt(Code.LOGIN, "ann", PASSWORD, 1, address="fd00::1"), Status.DONE
        )

    def test_failures_across_accounts(self):
        """A looser bound holds for one address over all accounts."""
        client = self.world.connect()
        statuses = [client.request(Code.TICKET_LOGIN, f"p{n}", "x", 1).code for n in range(101)]
        self.assertEqual(statuses, [Status.NOT_FOUND] * 100 + [Status.BUSY])

    def test_parallel_guesses(self):
        """Guesses made all at once learn no more than guesses made in turn."""
        self.world.register("ann")
        clients = [self.world.connect("10.0.0.1") for _ in range(12)]
        self.world.hasher.hold()
        for client, guess in zip(clients, ["wrong"] * 11 + [PASSWORD], strict=True):
            client.send(Code.LOGIN, "ann", guess, 1)
        self.world.hasher.release()
        self.assertEqual(
            [client.ends[1].code for client in clients],
            [Status.FORBIDDEN] * 10 + [Status.BUSY, Status.BUSY],
        )

    def test_new_accounts(self):
        """Guests and full accounts share an hourly limit, which a refusal does not use up."""
        self.rebuild("limits.accounts_per_hour=2")
        requests = [
            (Code.GUEST_LOGIN, "ann", 1),
            (Code.REGISTER, "ann", PASSWORD),
            (Code.REGISTER, "bob", PASSWORD),
            (Code.GUEST_LOGIN, "cat", 1),
        ]
        self.assertEqual(
            [self.attempt(*r, address="fd00::1") for r in requests],
            [Status.DONE, Status.INVALID, Status.DONE, Status.BUSY],
        )
        self.assertEqual(self.attempt(Code.GUEST_LOGIN, "cat", 1, address="fd00::2"), Status.BUSY)
        self.world.advance(1800)
        self.assertEqual(self.attempt(Code.GUEST_LOGIN, "cat", 1, address="fd00::2"), Status.DONE)
