"""Invitations as people pass them on, and the keys that come from them."""

from collections import deque

from click.testing import CliRunner
from OpenSSL import SSL
from twisted.trial.unittest import SynchronousTestCase

from linbound.cli.main import main
from linbound.net.contexts import dtls_context
from linbound.net.dtls.association import Association, AssociationEnded, new_connection
from linbound.net.dtls.cookies import CookieVerifier
from linbound.net.dtls.records import client_random
from linbound.winter.bridge.invitation import Invitation
from tests.winter.support import MemoryPeer

INVITATION = Invitation("example.org", 6548, bytes(range(17)))
TEXT = INVITATION.reveal()


class TextTests(SynchronousTestCase):
    def test_round_trip(self):
        """An invitation names a rendezvous of any kind, and has a secret of its own."""
        invitations = [Invitation(host, 9) for host in ("example.org", "192.0.2.1", "2001:db8::1")]
        self.assertEqual([Invitation.parse(each.reveal()) for each in invitations], invitations)
        self.assertEqual(len({each.meeting for each in invitations}), 3)

    def test_pasted(self):
        """Quotes, capitals and the rest of a chat message do no harm."""
        for text in f"\ufeff {TEXT}\r\n", f"Join me: “{TEXT}”.", TEXT.upper():
            self.assertEqual(Invitation.parse(text).secret, INVITATION.secret)

    def test_damaged(self):
        """A slip anywhere is noticed, and the error does not repeat the secret."""
        for text in (
            "",
            TEXT[:-1],
            TEXT[:20],
            TEXT.replace("aaa", "aba"),
            TEXT.replace("org", "com"),
        ):
            for arguments, piped in ([text], None), (["-"], text):
                result = CliRunner().invoke(main, ["winter", "bridge", "join", *arguments], piped)
                self.assertEqual(result.exit_code, 2)
                self.assertIn("paste", result.output)
                self.assertNotIn(TEXT[12:20], result.output)

    def test_repr(self):
        """Printing an invitation does not show its secret."""
        self.assertEqual(str(INVITATION), "Invitation(host='example.org', port=6548)")


class KeyTests(SynchronousTestCase):
    def shake_hands(self, host_context, guest_context):
        """Return both ends, or raise AssociationEnded."""
        to_host, path = deque(), MemoryPeer()
        connection = new_connection(guest_context)
        connection.set_connect_state()
        guest, host = Association(connection, to_host.append), None
        cookie_verifier = CookieVerifier(lambda: host_context)
        guest.start()
        while to_host:
            datagram = to_host.popleft()
            if host is not None:
                host.receive(datagram)
            elif accepted := cookie_verifier.verify(path, datagram, client_random(datagram), 0):
                host = Association(accepted, path.send)
                host.start()
            path.take(guest.receive)
        return host, guest

    def test_same_invitation(self):
        """Holders of one invitation accept each other."""
        ends = self.shake_hands(INVITATION.host_context(), Invitation.parse(TEXT).guest_context())
        self.assertEqual([end.established for end in ends], [True, True])

    def test_false_host(self):
        """A guest refuses a host that lacks the secret, though that host would take anyone."""
        impostor = Invitation("example.org", 6548).host_context()
        impostor.set_verify(SSL.VERIFY_NONE)
        self.assertRaises(AssociationEnded, self.shake_hands, impostor, INVITATION.guest_context())

    def test_false_guest(self):
        """A host refuses a guest with another key or with none."""
        for impostor in Invitation("example.org", 6548).guest_context(), dtls_context():
            impostor.set_verify(SSL.VERIFY_NONE)
            error = self.assertRaises(
                AssociationEnded, self.shake_hands, INVITATION.host_context(), impostor
            )
            self.assertIn("certificate", str(error))
