"""The log that `[daemon] trace` gives client authors."""

from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase
from tests.support.world import PASSWORD, hello


class TraceTests(ServerTestCase):
    overrides = ("daemon.trace=10.0.0.1",)

    def test_only_the_traced(self):
        """The traced peer's messages both ways and its drops are logged, and nobody else's."""
        for address in "10.0.0.2", "10.0.0.1":
            self.assertEqual(self.world.log, [])
            client = self.world.connect(address)
            client.do(Code.PING, "marco")
            client.raw(hello(100))
        log = "\n".join(self.world.log)
        for expected in "-> .* code 8 .*marco", "<- .* code 9 .*marco", "dropped, bad_hello":
            self.assertRegex(log, expected)

    def test_secrets(self):
        """No password, ticket or token is logged, even from a request that is laid out wrong."""
        client = self.world.connect("10.0.0.1")
        for request in [
            (Code.REGISTER, "ann", PASSWORD),
            (Code.LOGIN, f"ann {PASSWORD} 1"),
            (Code.LOGIN, PASSWORD, 1),
            (Code.RELAX_ACKS, "ann", PASSWORD, 1),
            (12, "ann", PASSWORD, 1),
            (Code.LOGIN, "ann", PASSWORD, 1),
            (Code.CREATE_ROOM, "room", PASSWORD),
            (Code.JOIN_ROOM, 1, PASSWORD),
        ]:
            client.request(*request)
        again = self.world.return_of(client, "10.0.0.1")
        again.do(Code.CHANGE_PASSWORD, PASSWORD, PASSWORD + "!")
        again.raw(f"\nann\x03{PASSWORD}\0".encode())
        log = "\n".join(self.world.log)
        self.assertIn("['ann', '(hidden)', '1']", log)
        for secret in PASSWORD, client.ticket, client.token.hex(), repr(client.token)[2:-1]:
            self.assertNotIn(secret, log)

    def test_text_stays_text(self):
        """Line breaks, escapes and braces that a peer sends do not act on the log."""
        nasty = "a\n\x1b[2J\u202e{peer}"
        self.world.guest("ann", "10.0.0.1").request(
            Code.SERVER_CHAT, nasty, sender=nasty, to=b"\xff\n"
        )
        self.assertTrue(all(line.isprintable() for line in self.world.log))
        self.assertIn("{peer}", "".join(self.world.log))

    def test_flood(self):
        """A traced peer cannot fill the log."""
        self.world.peer("10.0.0.1").exchange(*[b"LB"] * 4000)
        self.assertLess(len(self.world.log), 2500)

    def test_guests_only(self):
        """Tracing a page on plain HTTP does not let its passwords through."""
        client = self.world.connect("10.0.0.1")
        client.peer.guests_only = True
        self.assert_refused(client.request(Code.REGISTER, "ann", PASSWORD), Status.FORBIDDEN)
