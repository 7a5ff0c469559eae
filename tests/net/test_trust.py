"""Whom a client believes."""

import contextlib
import os
from datetime import UTC, datetime

from OpenSSL import SSL
from twisted.trial.unittest import SynchronousTestCase

from linbound.net import trust
from linbound.net.certificates import self_signed_pair
from linbound.net.contexts import tls_context
from linbound.net.trust import Trust, Untrusted
from tests.net.support import presenting
from tests.support.certificates import issue, long_chain, naming_the_machine, save
from tests.support.daemons import scratch_folder

HOST = "game.example"


def trust_as_system_root(test, path):
    before = os.environ.get("SSL_CERT_FILE")
    os.environ["SSL_CERT_FILE"] = str(path)
    if before is None:
        test.addCleanup(os.environ.pop, "SSL_CERT_FILE")
    else:
        test.addCleanup(os.environ.update, SSL_CERT_FILE=before)
    trust._client_context.cache_clear()
    test.addCleanup(trust._client_context.cache_clear)


def judge(trust, pair, host=HOST, port=1):
    server = SSL.Connection(presenting(pair, tls_context()))
    client = trust.new_connection(host, False)
    server.set_accept_state()
    client.set_connect_state()
    for one, other in (client, server), (server, client), (client, server):
        with contextlib.suppress(SSL.WantReadError):
            one.do_handshake()
        other.bio_write(one.bio_read(1 << 16))
    trust.check(client, host, port)


class TrustTests(SynchronousTestCase):
    def setUp(self):
        self.folder, self.root = scratch_folder(self), issue(authority="root")
        self.roots, _ = save(self.root, self.folder, "root")
        self.pins = self.folder / "new" / "pins"
        self.default = Trust(pins=self.pins)
        trust_as_system_root(self, self.roots)

    def refusal(self, *arguments):
        return str(self.assertRaises(Untrusted, judge, *arguments))

    def test_names(self):
        """Names, wildcards and addresses are matched, however the host is typed."""
        pair = issue(self.root, ["*.game.example", "xn--caf-dma.example", "::1", "192.0.2.1"])
        for rule in Trust(ca_file=self.roots), self.default:
            for host in "EU.game.example.", "café.example", "0::1", "192.0.2.1":
                judge(rule, pair, host)
            for host in HOST, "a.b.game.example", "192.0.2.2":
                self.assertIn("is not for", self.refusal(rule, pair, host))

    def test_ca_file(self):
        """With a CA file, an expired certificate and any other root's are refused."""
        other, _ = save(issue(authority="other"), self.folder)
        self.assertIn("not trusted", self.refusal(Trust(ca_file=other), issue(self.root, [HOST])))
        expired = issue(self.root, [HOST], days=(-9, -2))
        self.assertIn("has expired", self.refusal(Trust(ca_file=self.roots), expired))

    def test_daemon_certificate_as_ca_file(self):
        """A daemon's certificate, even an earlier one, stands for its key under any name."""
        served = self_signed_pair(self.folder, datetime.now(UTC))
        impostor = self_signed_pair(scratch_folder(self), datetime.now(UTC))
        for name, known in ("same", served), ("earlier", naming_the_machine(served.key)):
            rule = Trust(ca_file=save(known, self.folder, name)[0])
            judge(rule, served, "192.168.1.20")
            self.assertIn("not trusted", self.refusal(rule, impostor, "localhost"))

    def test_leaf_is_no_authority(self):
        """A server's certificate cannot vouch for another."""
        forged = issue(issue(self.root, ["other.example"]), [HOST])
        self.assertIn("not trusted", self.refusal(Trust(ca_file=self.roots), forged))

    def test_served_chain_as_ca_file(self):
        """The chain that a server prints serves as a CA file, though it lacks the root."""
        _, pair = long_chain()
        rule = Trust(ca_file=save(pair, self.folder)[0])
        judge(rule, pair, "127.0.0.1")
        self.assertIn("not trusted", self.refusal(rule, issue(), "127.0.0.1"))

    def test_unreadable_ca_file(self):
        """A CA file that is missing or holds nothing is named, and is read again once mended."""
        rule, pair = Trust(ca_file=self.folder / "server.pem"), issue(names=[HOST])
        self.assertIn("server.pem: No such file", self.refusal(rule, pair))
        rule.ca_file.touch()
        self.assertIn("Cannot read PEM certificates", self.refusal(rule, pair))
        save(pair, self.folder)
        judge(rule, pair)

    def test_fingerprint(self):
        """A fingerprint, as any tool prints it, accepts that key alone."""
        pair = issue(days=(-9, -2))
        rule = Trust(f" SHA256:{bytes.fromhex(pair.fingerprint).hex(':').upper()}\n")
        judge(rule, pair)
        self.assertIn("not the given one", self.refusal(rule, issue(self.root, [HOST])))
        self.assertRaises(ValueError, Trust, pair.fingerprint[1:])

    def test_first_use(self):
        """The first key is kept for its host and port, through renewals; another is refused."""
        pair = issue()
        judge(self.default, pair)
        judge(self.default, issue(key=pair.key), HOST.upper())
        self.assertIn("has a new key", self.refusal(self.default, issue()))
        self.assertEqual(self.pins.read_text(), f"{HOST}:1 {pair.fingerprint}\n")
        judge(self.default, issue(), HOST, 2)

    def test_once_verified(self):
        """A host that a root vouched for is not taken on sight, at any port or by an old pin."""
        old = issue()
        judge(self.default, old)
        judge(self.default, issue(self.root, [HOST]))
        for port in 1, 2:
            self.assertIn("no longer trusted", self.refusal(self.default, old, HOST, port))

    def test_edited_pins(self):
        """A pin holds however an editor saved it, or the file is refused."""
        pair = issue()
        line = f"{HOST.upper()}:1\t{bytes.fromhex(pair.fingerprint).hex(':')} # mine\r\n\r\n# end"
        self.pins.parent.mkdir()
        self.pins.write_text(line, "utf-8-sig")
        judge(self.default, pair)
        self.assertIn("has a new key", self.refusal(self.default, issue()))
        self.pins.write_text(line, "utf-16")
        self.assertIn("save it as UTF-8", self.refusal(self.default, issue()))

    def test_nowhere_to_pin(self):
        """Where nothing can be kept, a root is believed and a first-seen key is not."""
        rule = Trust(pins=self.roots / "pins")
        judge(rule, issue(self.root, [HOST]))
        self.assertIn("Cannot keep the key", self.refusal(rule, issue()))
