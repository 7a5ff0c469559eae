"""When tickets end, and logins that race with a change of name or password."""

from linbound.server.accounts.passes import PASS_SECONDS
from linbound.server.accounts.worlds import PASSES_PER_MINUTE
from linbound.store.errors import Unconfirmed
from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase
from tests.support.world import PASSWORD, logged_in

SHARED_ADDRESS = "192.168.1.7"


class TicketTests(ServerTestCase):
    def try_ticket(self, login, ticket, *path):
        return self.world.connect(*path).request(Code.TICKET_LOGIN, login, ticket, 1).code

    def test_sign_up_replaces_tickets(self):
        """A guest's ticket does not open the full account; the one in the answer does."""
        ann = self.world.guest("ann")
        old = ann.ticket
        login, new = ann.do(Code.REGISTER, "Anna", PASSWORD).fields
        self.assertEqual((login, self.try_ticket(login, old)), ("Anna", Status.FORBIDDEN))
        self.assertEqual(self.try_ticket(login, new), Status.DONE)

    def test_end_ticket(self):
        """Ending a ticket spares other devices', needs no login, and can be repeated."""
        phone, laptop = self.world.player("ann"), self.world.player("ann")
        for _ in range(2):
            self.world.connect().do(Code.END_TICKET, "ann", phone.ticket)
        self.assertEqual(self.try_ticket("ann", phone.ticket), Status.FORBIDDEN)
        laptop.do(Code.LOGOUT)
        self.assertEqual(self.try_ticket("ann", laptop.ticket), Status.DONE)

    def test_neighbour_cannot_lock_out(self):
        """However much an address guesses, its good tickets work and passwords can be changed."""
        ann = self.world.player("ann", SHARED_ADDRESS)
        neighbour = self.world.connect(SHARED_ADDRESS)
        for login in ["ann"] * 10 + [f"other{number}" for number in range(100)]:
            neighbour.request(Code.LOGIN, login, "a wrong guess", 1)
        self.assertEqual(self.try_ticket("ann", "wrong", SHARED_ADDRESS), Status.BUSY)
        again = self.world.return_of(ann, SHARED_ADDRESS)
        self.assertEqual(
            again.request(Code.CHANGE_PASSWORD, PASSWORD, "a new one").code, Status.DONE
        )

    def test_ticket_used_during_a_change(self):
        """One who gets in by a ticket while the password is being hashed is put out again."""
        for enter, request in (
            (self.world.guest, (Code.REGISTER, "ann", PASSWORD)),
            (self.world.player, (Code.CHANGE_PASSWORD, PASSWORD, "a new one")),
        ):
            owner = enter("ann")
            self.world.hasher.hold()
            owner.send(*request)
            thief = self.world.return_of(owner)
            self.assertEqual(owner.closed, "replaced")
            self.world.hasher.release()
            self.assertEqual((thief.closed, logged_in(self.world.server)), ("kicked", {}))


class RenameTests(ServerTestCase):
    def assert_one_login(self):
        first = self.world.player("anna")
        self.world.match(first, bob := self.world.guest("bob"))
        second = self.world.player("anna")
        self.assertEqual(first.closed, "replaced")
        self.assertEqual(sorted(logged_in(self.world.server)), ["anna", "bob"])
        second.do(Code.LOGOUT)
        bob.do(Code.LOGOUT)
        self.assertEqual((len(self.world.server.rooms), len(self.world.server.matches)), (0, 0))

    def test_connection_lost(self):
        """A guest whose connection ends during a rename has one login afterwards."""
        ann = self.world.guest("ann")
        self.world.hasher.hold()
        ann.send(Code.REGISTER, "anna", PASSWORD)
        ann.acking = False
        self.world.advance(301)
        self.world.hasher.release()
        self.assert_one_login()

    def test_answer_lost(self):
        """If the store cannot say whether it renamed a guest, the login under the old name ends."""
        ann, database = self.world.guest("ann"), self.world.database
        self.world.hasher.hold()
        ann.send(Code.REGISTER, "anna", PASSWORD)

        def lose_answer(*arguments):
            patch.restore()
            database.transact(*arguments)
            raise Unconfirmed("the connection was lost")

        patch = self.patch(database, "transact", lose_answer)
        self.world.hasher.release()
        self.assertEqual(ann.closed, "slow")
        self.assert_one_login()


class HandOverTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann = self.world.guest("ann")

    def send_ticket(self, world="LinBound"):
        return self.ann.request(Code.SEND_TICKET, world, "ann", self.ann.ticket)

    def collect(self, code):
        return self.world.connect().request(Code.COLLECT_TICKET, code)

    def test_once(self):
        """A ticket that is sent to its own world is collected there, once."""
        [code] = self.send_ticket().fields
        self.assertEqual(list(self.collect(code).fields), ["ann", self.ann.ticket, "1"])
        self.assert_refused(self.collect(code), Status.NOT_FOUND)
        self.assert_refused(self.send_ticket("Elsewhere"), Status.NOT_FOUND)

    def test_limits(self):
        """Codes are rationed, and run out."""
        codes = [self.send_ticket().fields[0] for _ in range(PASSES_PER_MINUTE)]
        self.assert_refused(self.send_ticket(), Status.BUSY)
        self.world.advance(PASS_SECONDS - 1)
        self.assertEqual(self.collect(codes[0]).code, Status.DONE)
        self.world.advance(1)
        self.assert_refused(self.collect(codes[1]), Status.NOT_FOUND)
