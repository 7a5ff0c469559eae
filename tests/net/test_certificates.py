"""Making, renewing and reading certificates."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat
from twisted.trial.unittest import SynchronousTestCase

from linbound.net.certificates import CertificateProblem, names_in, read_pair, self_signed_pair
from tests.support.certificates import (
    chain_pem,
    issue,
    key_pem,
    long_chain,
    naming_the_machine,
    save,
)
from tests.support.daemons import scratch_folder

NOW = datetime.now(UTC)


class SelfSignedTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch_folder(self)
        self.pair = self_signed_pair(self.folder, NOW)

    def test_first_start(self):
        """The key is P-256 and private; the certificate suits the strictest stacks."""
        [certificate] = self.pair.chain
        extension = certificate.extensions.get_extension_for_class
        self.assertEqual(self.pair.key.curve.name, "secp256r1")
        self.assertEqual((self.folder / "private-key.pem").stat().st_mode & 0o777, 0o600)
        self.assertLess((self.pair.expires - certificate.not_valid_before_utc).days, 825)
        self.assertIn(x509.ExtendedKeyUsageOID.SERVER_AUTH, extension(x509.ExtendedKeyUsage).value)
        names = {str(name.value) for name in extension(x509.SubjectAlternativeName).value}
        self.assertEqual(names, {"linbound.invalid", "localhost", "127.0.0.1", "::1"})

    def test_renewal(self):
        """The certificate is kept until its last 30 days, then renewed with the same key."""
        kept = self_signed_pair(self.folder, self.pair.expires - timedelta(days=31))
        self.assertEqual(kept.chain, self.pair.chain)
        renewed = self_signed_pair(self.folder, self.pair.expires - timedelta(days=29))
        self.assertGreater(renewed.expires, self.pair.expires)
        self.assertEqual(renewed.fingerprint, self.pair.fingerprint)

    def test_names_the_machine(self):
        """A stored certificate that names the machine is made again, for the same key."""
        stored = self.folder / "certificate.pem"
        stored.write_bytes(chain_pem(naming_the_machine(self.pair.key)))
        pair = self_signed_pair(self.folder, NOW)
        self.assertEqual(names_in(pair.chain[0]), names_in(self.pair.chain[0]))
        self.assertEqual(pair.fingerprint, self.pair.fingerprint)
        self.assertEqual(stored.read_bytes(), chain_pem(pair))

    def test_made_by_another(self):
        """A certificate that the host put in the folder keeps its names."""
        own = issue(names=["game.example"], key=self.pair.key)
        (self.folder / "certificate.pem").write_bytes(chain_pem(own))
        self.assertEqual(self_signed_pair(self.folder, NOW).chain, own.chain)

    def test_damaged_certificate(self):
        """A damaged certificate is made again for the same key."""
        (self.folder / "certificate.pem").write_text("oops")
        self.assertEqual(self_signed_pair(self.folder, NOW).fingerprint, self.pair.fingerprint)

    def test_damaged_key(self):
        """A damaged key is reported, and left for the host to restore."""
        (self.folder / "private-key.pem").write_text("oops")
        self.assertRaises(CertificateProblem, self_signed_pair, self.folder, NOW)
        self.assertEqual((self.folder / "private-key.pem").read_text(), "oops")


class ReadingTests(SynchronousTestCase):
    def setUp(self):
        _, self.pair = long_chain()
        self.certificate, self.key = save(self.pair, scratch_folder(self))

    def problem(self):
        problem = self.assertRaises(CertificateProblem, read_pair, self.certificate, self.key, NOW)
        self.assertTrue(str(problem).isprintable())
        return f"{problem.setting} {problem}"

    def test_as_people_save_them(self):
        """Marks, line ends, notes and one file for both make no difference."""
        chain, key = chain_pem(self.pair), key_pem(self.pair, PrivateFormat.TraditionalOpenSSL)
        parameters = (
            b"-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n"
        )
        for saved in (
            lambda pem: b"\xef\xbb\xbf" + pem,
            lambda pem: pem.replace(b"\n", b"\r\n"),
            lambda pem: pem.replace(b"\n", b" \n"),
            lambda pem: pem.replace(b"\n", b"\n    "),
            lambda pem: pem.replace(b"-----\n-----", b"----------"),
            lambda pem: pem.strip(),
            lambda pem: b"Bag Attributes\n    friendlyName: caf\xe9\n" + pem + b"\nThe end",
            lambda pem: parameters + pem,
            lambda pem: key + chain,
            lambda pem: chain + key,
        ):
            self.certificate.write_bytes(saved(chain))
            self.key.write_bytes(saved(key))
            self.assertEqual(read_pair(self.certificate, self.key, NOW).chain, self.pair.chain)

    def test_bad_certificate(self):
        """Each way in which a certificate file can be wrong has its line."""
        key = self.pair.key
        for content, cause in (
            (b"", "holds no certificate"),
            (key_pem(self.pair), "holds no certificate"),
            (chain_pem(self.pair)[:300], "holds no certificate"),
            (chain_pem(self.pair).decode().encode("utf-16"), "is binary or UTF-16"),
            (self.pair.chain[0].public_bytes(Encoding.DER), "is binary or UTF-16"),
            (chain_pem(issue(key=key, days=(-9, -2))), "expired on 2"),
            (chain_pem(issue(key=key, days=(2, 9))), "is not valid until 2"),
        ):
            self.certificate.write_bytes(content)
            self.assertIn(f"certificate {self.certificate}: {cause}", self.problem())

    def test_bad_key(self):
        """Each way in which a key file can be wrong has its line."""
        for content, cause in (
            (chain_pem(self.pair), "holds no private key"),
            (key_pem(self.pair, passphrase=b"secret"), "is protected by a passphrase"),
            (key_pem(issue()), "is not the key of the first certificate"),
        ):
            self.key.write_bytes(content)
            self.assertIn(f"private_key {self.key}: {cause}", self.problem())
        self.key.unlink()
        self.assertIn(f"private_key {self.key}: No such file", self.problem())
