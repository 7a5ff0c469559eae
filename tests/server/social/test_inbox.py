from linbound.config import ConfigError
from linbound.server.social.inbox import RETRY_SECONDS
from linbound.store import announcements, authority, whispers
from linbound.store.errors import StoreError
from linbound.store.tickets import DAY
from linbound.wire.codes import Code, Status
from linbound.wire.community_events import Role
from tests.server.support import ServerTestCase
from tests.support.world import EPOCH, PASSWORD


def notices(client):
    heard = client.heard.only(Code.NOTICE)
    return [each.fields[1] for each in heard if each.fields[0] == "announcement"]


def chat(client):
    return [each.fields for each in client.heard.only(Code.CHAT)]


class InboxTestCase(ServerTestCase):
    def moderator(self):
        self.world.register("mod")
        self.world.database.transact(authority.grant, authority.HOST, "mod", Role.MODERATOR, EPOCH)
        return self.world.player("mod")


class MotdTests(ServerTestCase):
    def test_it_greets_each_login_and_can_be_replaced(self):
        world = self.rebuild("community.motd=Cup at\n eight")
        ann = world.guest("ann")
        self.assertEqual(notices(ann), ["Cup at eight"])
        world.server.inbox.motd = "No cup"
        self.assertEqual(notices(world.return_of(ann)), ["No cup"])

    def test_one_that_would_not_fit_is_refused(self):
        with self.assertRaisesRegex(ConfigError, "motd.*700 bytes"):
            self.rebuild(f"community.motd={'é' * 351}")


class AnnouncementTests(InboxTestCase):
    def setUp(self):
        super().setUp()
        self.mod = self.moderator()

    def test_each_gets_it_once(self):
        ann = self.world.player("ann")
        self.mod.do(Code.NOTICE, "Cup on Friday", DAY)
        bob = self.world.guest("bob")
        self.assertEqual([notices(ann), notices(bob)], [["Cup on Friday"]] * 2)
        self.mod.do(Code.NOTICE, "Bring cake", DAY)
        self.assertEqual(notices(bob), ["Cup on Friday", "Bring cake"])
        self.world.restart()
        self.assertEqual([notices(self.world.return_of(each)) for each in (ann, bob)], [[], []])
        self.assertEqual(notices(self.world.guest("cat")), ["Cup on Friday", "Bring cake"])

    def test_it_ends_or_is_withdrawn(self):
        for text, seconds in ("short", 10), ("wrong", DAY), ("right", DAY):
            self.mod.do(Code.NOTICE, text, seconds)
        self.world.wall_offset += 10
        rows = self.mod.do(Code.ANNOUNCEMENTS).only(Code.ANNOUNCEMENTS)
        self.assertEqual([each.fields[-1] for each in rows], ["wrong", "right"])
        self.mod.do(Code.WITHDRAW_ANNOUNCEMENT, number := rows[0].fields[0])
        self.assert_refused(self.mod.request(Code.WITHDRAW_ANNOUNCEMENT, number), Status.NOT_FOUND)
        self.assertEqual(notices(self.world.guest("ann")), ["right"])

    def test_bounded_and_for_moderators(self):
        for number in range(announcements.MAX_LASTING):
            self.mod.do(Code.NOTICE, number, DAY)
        self.assert_refused(self.mod.request(Code.NOTICE, "more", DAY), Status.FULL)
        ann = self.world.guest("ann")
        for request in (
            (Code.NOTICE, "hi", DAY),
            [Code.ANNOUNCEMENTS],
            (Code.WITHDRAW_ANNOUNCEMENT, 1),
        ):
            self.assert_refused(ann.request(*request), Status.FORBIDDEN)

    def test_it_comes_once_the_store_is_back(self):
        self.world.store.hold()
        self.mod.send(Code.NOTICE, "Cup", DAY)
        self.world.store.error = StoreError("down")
        self.world.store.release()
        self.assertEqual(notices(self.mod), [])
        self.world.store.error = None
        self.world.advance(RETRY_SECONDS)
        self.assertEqual(notices(self.mod), ["Cup"])


class WhisperTests(InboxTestCase):
    overrides = ("limits.chats_per_second=100",)

    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.player("Ann"), self.world.player("Bob")
        self.ann.do(Code.ADD_FRIEND, "bob")
        self.bob.do(Code.ADD_FRIEND, "ann")
        self.bob.do(Code.LOGOUT)

    def whisper(self, text, to="bob"):
        return self.ann.request(Code.CHAT, "", text, to=to)

    def test_it_waits_and_comes_once_as_a_live_one_would(self):
        self.assertEqual(self.whisper("one").codes, [Code.CHAT, Code.NOTICE])
        self.whisper("two")
        self.world.restart(down_for=DAY)
        bob = self.world.player("bob")
        self.assertEqual(chat(bob), [["Ann", "one"], ["Ann", "two"]])
        self.assertEqual(bob.heard.only(Code.WHISPER_WAITED)[0].fields, [str(int(EPOCH))])
        self.world.player("ann").do(Code.CHAT, "", "two", to="bob")
        waited, live = bob.heard.only(Code.CHAT)[1:]
        self.assertEqual(waited[1:], live[1:])
        self.assertEqual(chat(self.world.player("bob")), [])

    def test_one_that_was_never_acked_comes_again(self):
        self.whisper("hello")
        cut_off = self.world.connect()
        cut_off.acking = False
        cut_off.send(Code.LOGIN, "bob", PASSWORD, 1)
        self.assertEqual(chat(self.world.player("bob")), [["Ann", "hello"]])

    def test_it_reaches_one_who_logs_in_while_it_is_stored(self):
        bob = self.world.connect()
        self.world.store.hold()
        self.ann.send(Code.CHAT, "", "hello", to="bob")
        bob.send(Code.TICKET_LOGIN, "bob", self.bob.ticket, 1)
        self.world.store.release()
        self.assertEqual(chat(bob), [["Ann", "hello"]])

    def test_only_friends(self):
        self.world.register("cat")
        for name in "cat", "nobody":
            self.assert_refused(self.whisper("hi", name), Status.NOT_FOUND)

    def test_bounded(self):
        for number in range(whispers.MAX_FROM_ONE):
            self.assertEqual(self.whisper(number).code, Code.CHAT)
        self.assert_refused(self.whisper("more"), Status.FULL)
        self.world.wall_offset += whispers.KEPT
        self.whisper("late")
        self.assertEqual(chat(self.world.player("bob")), [["Ann", "late"]])

    def test_a_mute_holds_it_back_and_a_block_ends_it(self):
        self.whisper("rude")
        mod = self.moderator()
        mod.do(Code.MUTE, "account", "ann", 0, "rude")
        self.assert_refused(self.whisper("ruder"), Status.BANNED)
        bob = self.world.player("bob")
        self.assertEqual(chat(bob), [])
        bob.do(Code.BLOCK, "ann")
        bob.do(Code.LOGOUT)
        mod.do(Code.UNBAN, "mute", "account", "ann")
        self.assert_refused(self.whisper("again"), Status.NOT_FOUND)
        self.assertEqual(self.world.database.transact(whispers.waiting, [2], EPOCH), {})

    def test_a_report_quotes_it(self):
        self.whisper("rude")
        self.world.restart(down_for=DAY)
        [number] = self.world.player("bob").do(Code.REPORT, "ann", "rude").fields
        lines = self.moderator().do(Code.REPORTS, 0, number).only(Code.REPORTS)
        self.assertEqual(lines[1].fields[-2:], ["whisper", "rude"])

    def test_it_goes_with_its_author(self):
        self.whisper("bye")
        self.ann.do(Code.DELETE_OWN_ACCOUNT, "ann", PASSWORD)
        self.assertEqual(chat(self.world.player("bob")), [])
