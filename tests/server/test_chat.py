"""Chat in every scope."""

from linbound.server.social import channels
from tests.server.support import LONG_NAMES, ServerTestCase
from tests.support.world import message


class ChatTests(ServerTestCase):
    overrides = ("community.server_chat_cooldown=0",)

    def setUp(self):
        """Ann, bob and cat share a room, ann and cat a team; eve and fay are in later channels."""
        super().setUp()
        self.patch(channels, "CHANNEL_SIZE", 4)
        self.everyone = self.world.guests(
            "ann", "bob", "cat", "dan", "eve", "p1", "p2", "p3", "fay"
        )
        self.ann, self.bob, self.cat, self.dan = self.everyone[:4]
        self.world.room(self.ann, self.bob, self.cat)

    def hearers(self, line, *request, **options):
        """Who gets ann's request, which must reach each once, as `line` and from her."""
        self.ann.send(*request, sender="bob", **options)
        news = {client.login: client.take() for client in self.everyone}
        for login, messages in news.items():
            if messages:
                response_id = self.ann.last_id if login == "ann" else 0
                self.assertEqual(messages.lines, [line])
                self.assertEqual(
                    (messages[0].sender, messages[0].response_id), (b"ann", response_id)
                )
        return " ".join(login for login in news if news[login])

    def test_scopes(self):
        """A 100 reaches its recipient's scope and its author, under the author's real name."""
        everyone = " ".join(client.login for client in self.everyone)
        for scope, expected in {
            "EVE": "ann eve",
            "ann": "ann",
            "TEAM": "ann cat",
            "ROOM": "ann bob cat",
            "CHANNEL": "ann bob cat dan",
            "SERVER": everyone,
            "": everyone,
        }.items():
            self.assertEqual(self.hearers("100 ann|hi", 100, "bob", "hi", to=scope), expected)

    def test_scope_codes(self):
        """101, 102 and 103 reach the team, the room and the server."""
        self.assertEqual(self.hearers("101 hi", 101, "hi"), "ann cat")
        self.assertEqual(self.hearers("102 hi", 102, "hi"), "ann bob cat")
        self.assertEqual(len(self.hearers("103 hi", 103, "hi").split()), 9)

    def test_server_wide_order(self):
        """Server-wide lines sent together reach every channel once, in order."""
        self.dan.post(*(message(n, 103, n) for n in range(2, 7)))
        for client in self.everyone:
            self.assertEqual(client.take().lines, [f"103 {n}" for n in range(2, 7)])

    def test_channel_refills(self):
        """A newcomer takes the place that a leaver freed in a channel."""
        self.everyone.pop().do(255)
        self.dan.do(255)
        self.everyone.append(self.world.guest("gus"))
        self.assertEqual(self.hearers("100 ann|hi", 100, "", "hi", to="CHANNEL"), "ann bob cat gus")

    def test_no_such_recipient(self):
        """An absent player gets 4; an unknown scope, or a room that one is not in, gets 7."""
        for recipient, status in ("zed", 4), (b"\xff", 4), ("#other", 7), ("ROOM", 7), ("TEAM", 7):
            self.assert_refused(self.dan.request(100, "", "hi", to=recipient), status)
        for code in 101, 102:
            self.assert_refused(self.dan.request(code, "hi"), 7)

    def test_unfit_text(self):
        """Text that is empty, over 800 bytes or holds a control character reaches nobody."""
        for text in "", " ", "é" * 401, "a\nb", "\x1b[2J", "\x9b2J", "a\0", "\u202egnp":
            self.assert_refused(self.ann.request(102, text), 7)
        self.assertEqual(self.bob.take(), [])

    def test_text_stays_text(self):
        """Markup and joined emoji pass unchanged, and a 0x03 cannot add a field."""
        for text in "<b>{x}</b> %s", "👩\u200d🚀":
            self.assertEqual(self.hearers(f"101 {text}", 101, text), "ann cat")
        self.assertEqual(self.hearers("101 a", 101, "a\x03b"), "ann cat")

    def test_longest_whisper(self):
        """800 bytes pass between the longest names."""
        author, listener = self.world.guests(*LONG_NAMES[:2])
        author.do(100, "", "é" * 400, to=listener.login)
        self.assertEqual(listener.take()[0].fields, [author.login, "é" * 400])

    def test_rate(self):
        """Ten lines pass at once and then two a second; the rest get 5 and reach nobody."""
        self.assertEqual([self.ann.request(102, "a").code for _ in range(11)], [102] * 10 + [5])
        self.world.advance(1)
        self.assertEqual([self.ann.request(102, "a").code for _ in range(3)], [102, 102, 5])
        self.assertEqual(len(self.bob.take()), 12)


class CooldownTests(ServerTestCase):
    def test_cooldown(self):
        """Server-wide chat waits ten seconds, by either code and across logins; other chat not."""
        ann, bob = self.world.guests("ann", "bob")
        ann.do(103, "one")
        ann = self.world.return_of(ann)
        self.world.advance(9)
        self.assert_refused(ann.request(103, "two"), 5)
        self.assert_refused(ann.request(100, "", "two"), 5)
        ann.do(100, "", "near", to="CHANNEL")
        self.world.advance(1)
        ann.do(103, "three")
        self.assertEqual(bob.take().lines, ["103 one", "100 ann|near", "103 three"])
