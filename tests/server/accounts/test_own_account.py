import json
from base64 import b64decode

from linbound.server.accounts.own_account import EXPORTS_PER_HOUR
from linbound.store import authority, former_names, tidying
from linbound.wire.codes import Code, Status
from linbound.wire.community_events import Role
from linbound.wire.requests.moderation import LINK_SECONDS
from tests.server.support import ServerTestCase
from tests.support.world import EPOCH, PASSWORD

NEW_PASSWORD = "battery staple"


class AccountTestCase(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.world.register("root")
        self.world.database.transact(authority.grant, authority.HOST, "root", Role.ADMIN, EPOCH)
        self.root, self.ann, self.bob = map(self.world.player, ("root", "Ann", "Bob"))

    def befriend(self):
        self.ann.do(Code.ADD_FRIEND, "bob")
        self.bob.do(Code.ADD_FRIEND, "ann")


class RenameTests(AccountTestCase):
    def test_friends_are_told_and_tickets_go_on(self):
        self.befriend()
        self.assertEqual(self.ann.do(Code.RENAME, "Anna", PASSWORD).fields, ["Anna"])
        self.assertEqual(self.bob.take().lines, ["REGISTER Ann|Anna"])
        self.assertEqual(self.bob.do(Code.CHAT, "", "hi", to="anna").end.recipient, b"Anna")
        self.assertEqual(self.world.return_of(self.ann).login, "Anna")

    def test_refusals_change_nothing(self):
        for name, password, status in (
            ("Anna", "wrong password", Status.FORBIDDEN),
            ("BOB", PASSWORD, Status.INVALID),
            ("a b", PASSWORD, Status.INVALID),
            ("Ann", PASSWORD, Status.INVALID),
        ):
            self.assert_refused(self.ann.request(Code.RENAME, name, password), status)
        self.world.room(self.ann)
        self.assert_refused(self.ann.request(Code.RENAME, "Anna", PASSWORD), Status.INVALID)
        self.ann.do(Code.LEAVE_ROOM)
        self.ann.do(Code.RENAME, "ANN", PASSWORD)

    def test_the_old_name_is_held_for_as_long_as_the_wait(self):
        self.ann.do(Code.RENAME, "Anna", PASSWORD)
        self.assert_refused(self.ann.request(Code.RENAME, "Annie", PASSWORD), Status.BUSY)
        self.assert_refused(self.bob.request(Code.RENAME, "ann", PASSWORD), Status.INVALID)
        self.assert_refused(
            self.world.connect().request(Code.GUEST_LOGIN, "ann", 1), Status.INVALID
        )
        self.world.wall_offset += former_names.KEPT
        self.bob.do(Code.RENAME, "ann", PASSWORD)
        self.ann.do(Code.RENAME, "Annie", PASSWORD)
        self.world.database.transact(tidying.purge, self.world.wall_time() + former_names.KEPT)
        self.assert_refused(self.bob.request(Code.BLOCK, "anna"), Status.NOT_FOUND)

    def test_it_is_no_escape(self):
        self.ann.do(Code.RENAME, "Anna", PASSWORD)
        self.bob.do(Code.REPORT, "ann", "rude")
        self.root.do(Code.MUTE, "account", "ann", 0, "rude")
        self.world.wall_offset += former_names.KEPT
        self.assert_refused(self.ann.request(Code.RENAME, "Annie", PASSWORD), Status.BANNED)
        self.assert_refused(
            self.ann.request(Code.DELETE_OWN_ACCOUNT, "anna", PASSWORD), Status.BANNED
        )

    def test_a_guest_needs_no_password(self):
        self.assertEqual(self.world.guest("cat").do(Code.RENAME, "Kit").fields, ["Kit"])


class ExportAndDeleteTests(AccountTestCase):
    def export(self, client):
        rows = client.do(Code.EXPORT_OWN_ACCOUNT, PASSWORD).only(Code.ADMINISTER)
        return json.loads(b64decode("".join(each.fields[0] for each in rows)))

    def test_export(self):
        self.befriend()
        self.bob.do(Code.REPORT, "ann", "rude")
        self.bob.do(Code.LOGOUT)
        self.ann.do(Code.CHAT, "", "hello", to="bob")
        self.assert_refused(self.ann.request(Code.EXPORT_OWN_ACCOUNT, "wrong"), Status.FORBIDDEN)
        for _ in range(EXPORTS_PER_HOUR):
            document = self.export(self.ann)
        self.assertEqual(document["account"]["login"], "Ann")
        self.assertEqual(
            document["whispers_left"], [{"login": "Bob", "text": "hello", "said_at": EPOCH}]
        )
        self.assertEqual(document["reports_about"], [])
        self.assert_refused(self.ann.request(Code.EXPORT_OWN_ACCOUNT, PASSWORD), Status.BUSY)

    def test_delete(self):
        self.befriend()
        self.assert_refused(
            self.ann.request(Code.DELETE_OWN_ACCOUNT, "bob", PASSWORD), Status.INVALID
        )
        self.assert_refused(self.ann.request(Code.DELETE_OWN_ACCOUNT, "ann", ""), Status.FORBIDDEN)
        answer = self.ann.do(Code.DELETE_OWN_ACCOUNT, "ann", PASSWORD)
        self.assertEqual(answer.codes, [Status.DONE, Code.NOTICE, Code.CLOSED])
        self.assertIsNone(self.world.account("ann"))
        self.assertEqual(self.bob.do(Code.FRIENDS).codes, [Status.DONE])

    def test_no_password_is_taken_over_plain_http(self):
        self.ann.peer.guests_only = True
        for request in (
            (Code.RENAME, "Anna"),
            [Code.EXPORT_OWN_ACCOUNT],
            (Code.DELETE_OWN_ACCOUNT, "ann"),
        ):
            self.assert_refused(self.ann.request(*request, PASSWORD), Status.FORBIDDEN)


class PasswordLinkTests(AccountTestCase):
    def setUp(self):
        super().setUp()
        self.secret, self.visitor = self.make(), self.world.connect()

    def make(self):
        return self.root.do(Code.PASSWORD_LINK, "ann").fields[1]

    def use(self, password=NEW_PASSWORD):
        return self.visitor.request(Code.USE_PASSWORD_LINK, self.secret, password)

    def test_it_works_once_and_ends_all_else(self):
        self.assertEqual(self.use("").fields, ["Ann"])
        self.assert_refused(self.use("short"), Status.INVALID)
        self.assertIsNone(self.ann.closed)
        self.assertEqual(self.use().fields, ["Ann"])
        self.assertEqual(self.ann.closed, "kicked")
        self.assert_refused(self.use("another password"), Status.NOT_FOUND)
        self.assertEqual(self.world.return_of(self.ann).heard.codes[-1], Status.FORBIDDEN)
        self.visitor.do(Code.LOGIN, "ann", NEW_PASSWORD, 1)

    def test_what_ends_it(self):
        def wait():
            self.world.wall_offset += LINK_SECONDS

        for end in (
            wait,
            self.make,
            lambda: self.ann.do(Code.CHANGE_PASSWORD, PASSWORD, NEW_PASSWORD),
            lambda: self.root.do(Code.ROLE, "ann", "admin"),
        ):
            self.secret = self.make()
            end()
            self.assert_refused(self.use(), Status.NOT_FOUND)

    def test_not_over_plain_http(self):
        self.visitor.peer.guests_only = True
        self.assert_refused(self.use(), Status.FORBIDDEN)

    def test_only_an_admin_makes_one_and_only_for_those_below(self):
        self.assert_refused(self.bob.request(Code.PASSWORD_LINK, "ann"), Status.FORBIDDEN)
        self.assert_refused(self.root.request(Code.PASSWORD_LINK, "root"), Status.FORBIDDEN)


class ProgramTests(AccountTestCase):
    def setUp(self):
        super().setUp()
        self.world.match(self.ann, self.bob)
        self.ann.do(Code.LEAVE_ROOM)
        self.world.advance(10)

    def board(self):
        rows = self.root.do(Code.LEADERBOARD, "points").only(Code.LEADERBOARD)
        return {each.fields[1]: each.fields[7:] for each in rows}

    def test_own_mark(self):
        before = self.root.do(Code.PLAYER_INFO, "ann").fields
        self.ann.do(Code.MARK_PROGRAM)
        self.assertEqual(self.root.do(Code.PLAYER_INFO, "ann").fields, [*before, "1"])
        self.assertEqual(self.board(), {"Bob": []})
        self.ann.do(Code.MARK_PROGRAM, 0)
        self.assertEqual(self.board(), {"Ann": [], "Bob": []})

    def test_a_room_is_told(self):
        self.ann.do(Code.MARK_PROGRAM)
        number = self.world.room(self.root, self.ann)
        watching = self.world.guest("cat").do(Code.SPECTATE, number)
        for heard in self.root.heard, self.ann.heard, watching:
            self.assertEqual([each.fields for each in heard.only(Code.PROGRAM)], [["Ann"]])

    def test_an_admins_mark_stays(self):
        self.root.do(Code.MARK_PROGRAM, 1, "ann", 1)
        self.ann.do(Code.MARK_PROGRAM)
        self.assertEqual(self.board(), {"Ann": ["1"], "Bob": []})
        for fields in [0], (1, "bob"), (1, "", 1):
            self.assert_refused(self.ann.request(Code.MARK_PROGRAM, *fields), Status.FORBIDDEN)

    def test_results_do_not_put_it_back(self):
        self.ann.do(Code.MARK_PROGRAM)
        self.bob.do(Code.LEAVE_ROOM)
        self.world.match(self.ann, self.bob)
        self.bob.do(Code.LEAVE_ROOM)
        self.world.advance(10)
        self.assertEqual((self.world.account("ann").games, self.board()), (2, {"Bob": []}))
