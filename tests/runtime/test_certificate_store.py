"""The certificate that a daemon serves."""

import tempfile

from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import TestCase

from linbound.client import Trust
from linbound.daemon import CannotStart
from tests.support.certificates import issue, save, serving
from tests.support.daemons import connect_client, scratch_folder, start_daemon


class CertificateStoreTests(TestCase):
    timeout = 30

    def setUp(self):
        self.folder = scratch_folder(self)

    async def connect_both(self, daemon, pair):
        ports = daemon.linbound.listeners
        options = {"trust": Trust(pair.fingerprint), "tls_port": ports.tls_port}
        return [
            await connect_client(self, ports.port, carrier=c, **options) for c in ("dtls", "tls")
        ]

    async def test_first_start(self):
        """The first start logs the fingerprint that clients then see."""
        with capturedLogs() as events:
            daemon = start_daemon(self)
        self.assertIn(daemon.certificate_store.pair.fingerprint, "".join(map(formatEvent, events)))
        await self.connect_both(daemon, daemon.certificate_store.pair)

    async def test_no_temporary_folder(self):
        """The daemon needs no folder but its own, as in a read-only container."""
        self.patch(tempfile, "tempdir", str(self.folder / "missing"))
        daemon = start_daemon(self)
        await self.connect_both(daemon, daemon.certificate_store.pair)

    async def test_kinds_of_key(self):
        """RSA, P-384 and Ed25519 keys serve both carriers."""
        for key in (
            rsa.generate_private_key(65537, 2048),
            ec.generate_private_key(ec.SECP384R1()),
            ed25519.Ed25519PrivateKey.generate(),
        ):
            pair = issue(issue(authority="root"), key=key)
            clients = await self.connect_both(start_daemon(self, *serving(pair, self.folder)), pair)
            self.assertEqual([client.carrier for client in clients], ["dtls", "tls"])

    async def test_renewal(self):
        """New handshakes get a renewed pair, and connected clients go on."""
        old, new = issue(), issue()
        daemon = start_daemon(self, *serving(old, self.folder))
        clients = await self.connect_both(daemon, old)
        save(new, self.folder)
        await daemon.certificate_store.reload()
        for client in clients + await self.connect_both(daemon, new):
            self.assertGreater(await client.ping(), 0)

    async def test_bad_renewal(self):
        """An unusable pair leaves the old one served, and is logged once each time it happens."""
        old = issue()
        daemon = start_daemon(self, *serving(old, self.folder))
        for _ in range(2):
            save(issue(days=(-9, -2)), self.folder)
            with capturedLogs() as events:
                await daemon.certificate_store.reload()
                await daemon.certificate_store.reload()
            [line] = [formatEvent(event) for event in events if "problem" in event]
            self.assertRegex(line, "^Keeping the old certificate: .*server.pem: expired on")
            await self.connect_both(daemon, old)
            save(old, self.folder)
            await daemon.certificate_store.reload()

    def test_refused_start(self):
        """A pair that cannot be served stops the start with one line."""
        weak = issue(key=rsa.generate_private_key(65537, 1024))
        for pair, cause in (issue(days=(-9, -2)), "expired on"), (weak, "key too small"):
            with self.assertRaises(CannotStart) as caught:
                start_daemon(self, *serving(pair, self.folder))
            self.assertRegex(str(caught.exception), rf"\A.*\[tls\] certificate: .*{cause}.*\Z")
