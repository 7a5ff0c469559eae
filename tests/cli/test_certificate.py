"""`linbound certificate`, as a host uses it."""

from datetime import UTC, datetime

from linbound.net.certificates import self_signed_pair
from tests.cli.test_config import run
from tests.config.support import ConfigTestCase
from tests.support.certificates import chain_pem, issue, long_chain, serving


class CertificateTests(ConfigTestCase):
    def command(self, *options, settings=()):
        settings = [f"--set={each}" for each in (f"daemon.state_dir={self.folder}", *settings)]
        return run(*settings, "certificate", *options)

    def test_summary(self):
        """It prints the fingerprint, expiry and names."""
        pair = self_signed_pair(self.folder, datetime.now(UTC))
        self.assertIn(
            f"fingerprint  {pair.fingerprint}\nexpires      {pair.expires:%F %T} UTC\n"
            "names        linbound.invalid, localhost",
            self.command().stdout,
        )

    def test_pem(self):
        """`--pem` prints the chain and never the key, even when one file holds both."""
        _, pair = long_chain()
        settings = serving(pair, self.folder)
        both = (self.folder / "server.key").read_bytes() + chain_pem(pair)
        (self.folder / "server.pem").write_bytes(both)
        self.assertEqual(self.command("--pem", settings=settings).stdout_bytes, chain_pem(pair))

    def test_before_first_start(self):
        """Before the first start it says who makes the certificate, and makes none."""
        result = self.command()
        self.assertEqual((result.exit_code, list(self.folder.iterdir())), (1, []))
        self.assertRegex(result.stderr, r"\AError: .*; the daemon makes it when it starts\n\Z")

    def test_expired(self):
        """An expired pair is one line, and a failure."""
        result = self.command(settings=serving(issue(days=(-9, -2)), self.folder))
        self.assertEqual(result.exit_code, 1)
        self.assertRegex(result.stderr, r"\AError: .*server.pem: expired on [-\d]+\n\Z")
