"""Chat in every scope."""

from linbound.server.social import channels
from linbound.wire.codes import Code, Status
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
            self.assertEqual(
                self.hearers("CHAT ann|hi", Code.CHAT, "bob", "hi", to=scope), expected
            )

    def test_scope_codes(self):
        """101, 102 and 103 reach the team, the room and the server."""
        self.assertEqual(self.hearers("TEAM_CHAT hi", Code.TEAM_CHAT, "hi"), "ann cat")
        self.assertEqual(self.hearers("ROOM_CHAT hi", Code.ROOM_CHAT, "hi"), "ann bob cat")
        self.assertEqual(len(self.hearers("SERVER_CHAT hi", Code.SERVER_CHAT, "hi").split()), 9)

    def test_server_wide_order(self):
        """Server-wide lines sent together reach every channel once, in order."""
        self.dan.post(*(message(n, Code.SERVER_CHAT, n) for n in range(2, 7)))
        for client in self.everyone:
            self.assertEqual(client.take().lines, [f"SERVER_CHAT {n}" for n in range(2, 7)])

    def test_channel_refills(self):
        """A newcomer takes the place that a leaver freed in a channel."""
        self.everyone.pop().do(Code.LOGOUT)
        self.dan.do(Code.LOGOUT)
        self.everyone.append(self.world.guest("gus"))
        self.assertEqual(
            self.hearers("CHAT ann|hi", Code.CHAT, "", "hi", to="CHANNEL"), "ann bob cat gus"
        )

    def test_no_such_recipient(self):
        """An absent player gets 4; an unknown scope, or a room that one is not in, gets 7."""
        for recipient, status in (
            ("zed", Status.NOT_FOUND),
            (b"\xff", Status.NOT_FOUND),
            ("#other", Status.INVALID),
            ("ROOM", Status.INVALID),
            ("TEAM", Status.INVALID),
        ):
            self.assert_refused(self.dan.request(Code.CHAT, "", "hi", to=recipient), status)
        for code in Code.TEAM_CHAT, Code.ROOM_CHAT:
            self.assert_refused(self.dan.request(code, "hi"), Status.INVALID)

    def test_unfit_text(self):
        """Text that is empty, over 800 bytes or holds a control character reaches nobody."""
        for text in "", " ", "é" * 401, "a\nb", "\x1b[2J", "\x9b2J", "a\0", "\u202egnp":
            self.assert_refused(self.ann.request(Code.ROOM_CHAT, text), Status.INVALID)
        self.assertEqual(self.bob.take(), [])

    def test_text_stays_text(self):
        """Markup and joined emoji pass unchanged, and a 0x03 cannot add a field."""
        for text in "<b>{x}</b> %s", "👩\u200d🚀":
            self.assertEqual(self.hearers(f"TEAM_CHAT {text}", Code.TEAM_CHAT, text), "ann cat")
        self.assertEqual(self.hearers("TEAM_CHAT a", Code.TEAM_CHAT, "a\x03b"), "ann cat")

    def test_longest_whisper(self):
        """800 bytes pass between the longest names."""
        author, listener = self.world.guests(*LONG_NAMES[:2])
        author.do(Code.CHAT, "", "é" * 400, to=listener.login)
        self.assertEqual(listener.take()[0].fields, [author.login, "é" * 400])

    def test_rate(self):
        """Ten lines pass at once and then two a second; the rest get 5 and reach nobody."""
        self.assertEqual(
            [self.ann.request(Code.ROOM_CHAT, "a").code for _ in range(11)],
            [Code.ROOM_CHAT] * 10 + [Status.BUSY],
        )
        self.world.advance(1)
        self.assertEqual(
            [self.ann.request(Code.ROOM_CHAT, "a").code for _ in range(3)],
            [Code.ROOM_CHAT, Code.ROOM_CHAT, Status.BUSY],
        )
        self.assertEqual(len(self.bob.take()), 12)


class CooldownTests(ServerTestCase):
    def test_cooldown(self):
        """Server-wide chat waits ten seconds, by either code and across logins; other chat not."""
        ann, bob = self.world.guests("ann", "bob")
        ann.do(Code.SERVER_CHAT, "one")
        ann = self.world.return_of(ann)
        self.world.advance(9)
        self.assert_refused(ann.request(Code.SERVER_CHAT, "two"), Status.BUSY)
        self.assert_refused(ann.request(Code.CHAT, "", "two"), Status.BUSY)
        ann.do(Code.CHAT, "", "near", to="CHANNEL")
        self.world.advance(1)
        ann.do(Code.SERVER_CHAT, "three")
        self.assertEqual(
            bob.take().lines, ["SERVER_CHAT one", "CHAT ann|near", "SERVER_CHAT three"]
        )
