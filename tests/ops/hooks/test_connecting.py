"""What hooks are told and asked by a whole server, in simulated time."""

from twisted.internet.defer import Deferred, succeed

from linbound.hooks import Chat, Login, Name, Report
from linbound.ops.hooks.connecting import connect_hooks, connect_news
from linbound.server.social.screening import PATIENCE_SECONDS
from linbound.store.tournaments.news import TournamentNews
from linbound.wire.codes import Code, Status
from linbound.wire.requests.social import Say
from tests.server.support import ServerTestCase
from tests.support.world import PASSWORD

NO = "Mind your\x03manners."
SCOPES = "SERVER", "CHANNEL", "ROOM", "TEAM", "#guild", "bob"


class Prude:
    """Refuses whatever holds "rude". While `slow`, its verdicts wait."""

    def __init__(self):
        self.asked, self.told, self.waiting, self.slow = [], [], [], False

    def check(self, method, subject):
        self.asked.append(subject)
        verdict = NO if "rude" in subject.text else None
        if not self.slow:
            return succeed(verdict)
        self.waiting.append(Deferred().addCallback(lambda _: verdict))
        return self.waiting[-1]

    def tell(self, method, news):
        self.told.append(news)

    def catch_up(self):
        while self.waiting:
            self.waiting.pop(0).callback(None)


class ConnectingTests(ServerTestCase):
    overrides = "limits.chats_per_second=100", "community.server_chat_cooldown=0"

    def setUp(self):
        super().setUp()
        self.hook, self.news = Prude(), []
        connect_hooks(self.world.server, [self.hook])
        connect_news(self.world.server, self.world.games, lambda: "https://x", self.news.append)

    def lines(self, client):
        return [each.fields[-1] for each in client.take().only(Say.code)]

    def test_names(self):
        """Every way to choose a name is checked, with the name as it would be shown."""
        ann, stranger = self.world.player("ann"), self.world.connect()
        self.assertEqual(self.hook.told, [Login("ann", guest=False)])
        for client, request, kind in [
            (stranger, (Code.GUEST_LOGIN, "ｒｕｄｅ", 1), "player"),
            (stranger, (Code.REGISTER, "rude", PASSWORD), "player"),
            (ann, (Code.RENAME, "rude", PASSWORD), "player"),
            (ann, (Code.CREATE_GUILD, "rude"), "guild"),
            (ann, (Code.CREATE_ROOM, "rude", ""), "room"),
        ]:
            answer = client.request(*request)
            self.assertEqual((answer.code, answer.fields), (Status.INVALID, ["Mind your manners."]))
            self.assertEqual(self.hook.asked[-1], Name(kind, "rude"))
        self.assertIsNone(self.world.account("rude"))

    def test_one_who_is_gone_by_the_verdict_gets_no_room(self):
        ann = self.world.guest("ann")
        self.hook.slow = True
        ann.check_ended = lambda: None
        ann.send(Code.CREATE_ROOM, "den", "")
        self.world.return_of(ann)
        self.hook.catch_up()
        self.assertEqual(len(self.world.server.rooms), 0)

    def test_chat_in_every_scope(self):
        """A whisper is checked, but not told."""
        ann, bob, cat = map(self.world.player, ("ann", "bob", "cat"))
        ann.do(Code.CREATE_GUILD, "Guild")
        ann.do(Code.GUILD_INVITE, "bob")
        bob.do(Code.JOIN_GUILD, "Guild")
        self.world.room(ann, cat, bob)
        self.hook.told.clear()
        for scope in SCOPES:
            self.assert_refused(ann.request(Say.code, "", "rude", to=scope), Status.FORBIDDEN)
            ann.do(Say.code, "", "fine", to=scope)
            self.assertEqual(self.lines(bob), ["fine"], scope)
        told = [Chat("ann", each.lower().lstrip("#"), "fine") for each in SCOPES[:-1]]
        self.assertEqual(self.hook.told, told)
        self.assertEqual(self.hook.asked[-1], Chat("ann", "whisper", "fine"))

    def test_slow_check_holds_up_no_move(self):
        """The lines wait for their verdicts, in order, while their author plays on."""
        player, other = self.duel()
        self.hook.slow = True
        player.check_ended = lambda: None
        for text in "one", "rude", "two":
            player.send(Say.code, "", text, to="ROOM")
            self.world.advance(PATIENCE_SECONDS)
        self.assertEqual(player.do(Code.SHOT, 1000, 60, response=player.prompt).code, Code.SHOT)
        self.assertEqual(self.lines(other), [])
        self.hook.catch_up()
        self.world.settle()
        self.assertEqual(self.lines(other), ["one", "two"])
        self.assertEqual(player.heard.only(Code.NOTICE)[-1].fields[0], "refused")

    def test_results(self):
        """A private match's ID would open its replay."""
        ann, bob = self.world.guests("ann", "bob")
        for password in "", "sesame":
            [number] = ann.do(Code.CREATE_ROOM, "den", password).fields
            bob.do(Code.JOIN_ROOM, number, password)
            bob.do(Code.SEAT, "B", 1)
            ann.do(Code.MATCH, "start")
            bob.do(Code.LEAVE_ROOM)
            ann.do(Code.LEAVE_ROOM)
        first, second = (each.fields[1] for each in bob.heard.only(Code.MATCH))
        public, private = self.news
        self.assertEqual((public.winners, public.others), (["ann"], ["bob"]))
        self.assertEqual(public.url, f"https://x/#replay={first}")
        self.assertTrue(private.private)
        self.assertNotIn(second, repr(private))

    def test_report_quotes_no_whisper(self):
        ann, bob = map(self.world.player, ("ann", "bob"))
        bob.do(Say.code, "", "between us", to="ann")
        ann.do(Code.REPORT, "BOB", "unkind")
        self.assertEqual(self.news, [Report(1, "ann", "bob", "unkind")])

    def test_tournament(self):
        self.world.server.tournaments.on_news(TournamentNews("finished", 3, "Cup", "four", "ann"))
        [news] = self.news
        self.assertEqual((news.kind, news.number, news.winner), ("finished", 3, "ann"))
        self.assertEqual(news.url, "https://x/#tournaments=3")
