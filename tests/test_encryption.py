"""The daemon and the client library, with each other and with other people's TLS stacks."""

import re
import socket
import ssl
import sys
from pathlib import Path
from random import Random

from twisted.internet import reactor
from twisted.internet.defer import DeferredQueue
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import TestCase

from linbound.client import Trust, Unreachable, Untrusted
from linbound.net import route
from linbound.net.dtls.records import APPLICATION_DATA, PREFIXES, client_random, split
from linbound.net.peer import Receiver
from linbound.net.route import Carrier, Route
from tests.net.test_dtls import junk
from tests.net.test_tls import frame, read_frame, until
from tests.net.test_trust import trust_as_system_root
from tests.support.certificates import issue, long_chain, save, serving
from tests.support.daemons import (
    Process,
    connect_client,
    require_tool,
    scratch_folder,
    start_daemon,
)
from tests.support.proxy import Proxy

MANUAL = Path(__file__).resolve().parents[1] / "docs" / "carriers.md"
PASSWORD = "correct horse battery"
PING, PONG, HELLO = b"\x08\x00", b"\x09\x00", b"\x7b\x00"  # In the bare dialect.


class Inbox(Receiver):
    def __init__(self):
        self.queue = DeferredQueue()

    def datagram_received(self, peer, datagram, now):
        self.queue.put(datagram)


class DaemonTestCase(TestCase):
    timeout = 30

    def start(self, pair=None):
        self.folder = scratch_folder(self)
        settings = serving(pair, self.folder) if pair else ()
        self.daemon = start_daemon(
            self, f"daemon.state_dir={self.folder}", "daemon.name=Far Hills", *settings
        )
        self.ports = self.daemon.linbound.listeners
        self.pem = self.folder / "certificate.pem"


class OtherStackTests(DaemonTestCase):
    async def assert_answered(self, *command):
        tool = Process(self, [require_tool(command[0]), *command[1:]])
        tool.transport.write(PING)
        await tool.expect(PONG.decode())
        tool.transport.write(HELLO)
        await tool.expect("Far Hills")

    def s_client(self, roots, *options):
        return self.assert_answered(
            *("openssl", "s_client", "-dtls1_2", "-quiet", "-verify_return_error", *options),
            *("-connect", f"127.0.0.1:{self.ports.port}", "-CAfile", roots),
        )

    def gnutls(self, roots):
        return self.assert_answered(
            "gnutls-cli", "--udp", f"--x509cafile={roots}", f"--port={self.ports.port}", "127.0.0.1"
        )

    async def test_self_signed(self):
        """`openssl s_client` and `gnutls-cli` verify the daemon, and get answers from it."""
        self.start()
        await self.s_client(self.pem, "-verify_hostname", "linbound.invalid")
        await self.gnutls(self.pem)

    async def test_long_chain(self):
        """Both verify a chain that fills several datagrams."""
        root, pair = long_chain()
        self.start(pair)
        roots, _ = save(root, self.folder, "root")
        await self.s_client(roots)
        await self.gnutls(roots)

    async def test_manual(self):
        """The manual's example prints what the manual says."""
        require_tool("openssl")
        self.start()
        [script] = re.findall(r"```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)
        (self.folder / "empty.ini").touch()
        linbound = (
            f'"{sys.executable}" -m linbound --config empty.ini --set daemon.state_dir="$PWD"'
        )
        script = (
            f'linbound() {{ {linbound} "$@"; }}\n{script.replace("6545", str(self.ports.port))}'
        )
        shell = Process(self, [require_tool("sh"), "-ec", script], cwd=self.folder)
        self.assertEqual(await shell.wait(), 0, shell.output)
        self.assertIn(" 09 00\n", shell.output)

    async def test_python_ssl(self):
        """Python's `ssl` takes the certificate as a root under its strictest rules."""
        self.start()
        context = ssl.create_default_context(cafile=self.pem)
        context.verify_flags |= ssl.VERIFY_X509_STRICT

        def ping(name):
            tcp = socket.create_connection(("127.0.0.1", self.ports.tls_port), 10)
            with context.wrap_socket(tcp, server_hostname=name) as tls:
                tls.sendall(frame(PING))
                return read_frame(tls)

        for name in "linbound.invalid", "localhost", "127.0.0.1":
            self.assertEqual(await deferToThread(ping, name), PONG)

    async def test_s_server(self):
        """Our client verifies `openssl s_server`, and they exchange lines."""
        pair = issue()
        certificate, key = save(pair, scratch_folder(self))
        command = [require_tool("openssl"), "s_server", "-dtls1_2", "-accept", "127.0.0.1:0"]
        server = Process(self, [*command, "-cert", certificate, "-key", key])
        port, inbox = int((await server.expect(r"ACCEPT \S+:(\d+)\n"))[1]), Inbox()
        way = Route("127.0.0.1", port, Carrier.DTLS, Trust(ca_file=certificate))
        link = await way.dial(reactor, "127.0.0.1", inbox)
        self.addCleanup(link.close)
        link.send(b"hello there\n")
        await server.expect("hello there")
        server.transport.write(b"hello yourself\n")
        self.assertEqual(await inbox.queue.get(), b"hello yourself\n")
        link.close()
        await server.expect("DONE")


class SmallRecordTests(TestCase):
    """RFC 6066 lets a client ask for records smaller than the service's datagrams."""

    timeout = 30

    async def s_client(self, *options):
        daemon = start_daemon(self)
        ports = daemon.linbound.listeners
        port = ports.port if options else ports.tls_port
        command = ["s_client", "-quiet", "-maxfraglen", "512", "-connect", f"127.0.0.1:{port}"]
        tool = Process(self, [require_tool("openssl"), *command, *options])
        tool.transport.write(PING if options else frame(PING))
        await tool.expect(PONG.decode())
        [[peer]] = daemon.limiter._by_origin.values()
        return tool, peer

    async def test_dtls(self):
        """Over DTLS a larger datagram is lost, and the service that sent it meets no exception."""
        tool, peer = await self.s_client("-dtls1_2")
        peer.send(b"x" * 2000)
        peer.close()
        await tool.stop()
        self.assertNotIn("xxx", tool.output)

    async def test_tls(self):
        """Over TLS a larger datagram arrives whole."""
        tool, peer = await self.s_client()
        peer.send(b"x" * 2000 + b"!")
        self.assertEqual(len((await tool.expect("x+!"))[0]), 2001)


class ClientTests(DaemonTestCase):
    async def captured_login(self, **options):
        self.start()
        proxy = Proxy(self, self.ports.port)
        for action in "register", "log_in":
            client = await connect_client(self, proxy.port, **options)
            await getattr(client, action)("annabel", PASSWORD)
        return proxy.captured

    async def test_capture(self):
        """A capture of a default login is all DTLS and holds no password; a plain one does."""
        captured = await self.captured_login()
        self.assertLessEqual({datagram[:2] for datagram in captured}, PREFIXES)
        self.assertNotIn(PASSWORD.encode(), b"".join(captured))
        self.assertIn(PASSWORD.encode(), b"".join(await self.captured_login(carrier="plain")))

    async def assert_refused(self, proxy, trust, cause):
        """On no carrier is there a client to give a password to, and DTLS carried no data."""
        proxy.captured.clear()
        for carrier in "auto", "dtls", "tls":
            options = {"carrier": carrier, "trust": trust, "tls_port": self.ports.tls_port}
            with self.assertRaisesRegex(Untrusted, cause):
                await connect_client(self, proxy.port, **options)
        kinds = {record[0] for datagram in proxy.captured for record in split(datagram)}
        self.assertTrue(kinds and APPLICATION_DATA not in kinds, kinds)

    async def change_certificate(self):
        save(issue(), self.folder)
        await self.daemon.certificate_store.reload()

    async def test_wrong_name(self):
        """A trusted certificate for another name is refused before anything is sent."""
        root = issue(authority="root")
        self.start(issue(root, ["other.example"]))
        trust = Trust(ca_file=save(root, self.folder, "root")[0])
        await self.assert_refused(Proxy(self, self.ports.port), trust, "is not for 127.0.0.1")

    async def test_untrusted(self):
        """With a CA file, a certificate from elsewhere is refused before anything is sent."""
        self.start()
        trust = Trust(ca_file=save(issue(authority="root"), self.folder, "root")[0])
        await self.assert_refused(Proxy(self, self.ports.port), trust, "is not trusted by")

    async def assert_change_refused(self, cause):
        proxy, trust = Proxy(self, self.ports.port), Trust(pins=self.folder / "pins")
        await (await connect_client(self, proxy.port, "ann", trust=trust)).log_out()
        await self.change_certificate()
        proxy.rebind()
        await self.assert_refused(proxy, trust, cause)

    async def test_changed_pin(self):
        """A changed key is refused before anything is sent."""
        self.start(issue())
        await self.assert_change_refused("has a new key")

    async def test_once_verified(self):
        """A host that a root vouched for is refused when it turns self-signed."""
        root = issue(authority="root")
        self.start(issue(root))
        trust_as_system_root(self, save(root, self.folder, "root")[0])
        await self.assert_change_refused("no longer trusted by a root")

    async def test_udp_blocked(self):
        """Where UDP is blocked the client falls back to TLS, and never to plaintext."""
        self.patch(route, "DTLS_HEAD_START", 0.1)
        self.start()
        proxy = Proxy(self, self.ports.port, loss=1)
        client = await connect_client(self, proxy.port, "ann", tls_port=self.ports.tls_port)
        self.assertEqual((client.carrier, client.login), ("tls", "ann"))
        self.assertLessEqual({datagram[:2] for datagram in proxy.captured}, PREFIXES)

    async def test_nobody_there(self):
        """With no answer on any carrier the client gives up in one line."""
        self.start()
        proxy = Proxy(self, self.ports.port, loss=1)
        with self.assertRaisesRegex(Unreachable, f"^No answer from 127.0.0.1:{proxy.port}.$"):
            await connect_client(self, proxy.port, timeout=0.3)

    async def test_rebinding(self):
        """After a NAT rebinding the client shakes hands again, and its request is answered."""
        self.start()
        proxy = Proxy(self, self.ports.port)
        client = await connect_client(self, proxy.port, "ann")
        connection, link = client.connection, client.connection.link
        proxy.rebind()
        self.assertEqual((await client.player_info()).login, "ann")
        self.assertEqual((client.connection, client.carrier), (connection, "dtls"))
        self.assertIsNot(connection.link, link)

    async def test_change_while_dialing(self):
        """A change of carrier calls off a handshake that the client began on the old one."""
        self.start()
        proxy = Proxy(self, self.ports.port)
        options = {"carrier": "dtls", "tls_port": self.ports.tls_port}
        client = await connect_client(self, proxy.port, "ann", **options)
        proxy.loss = 1
        client.connection.link.close()
        await until(lambda: any(map(client_random, proxy.captured[-1:])))
        await client.change_carrier("tls")
        self.assertIsNone(client.connection._dialing)
        self.assertEqual((await client.player_info()).login, "ann")

    async def test_junk(self):
        """Junk records and plaintext from a player's own address leave the association be."""
        self.start()
        proxy, random = Proxy(self, self.ports.port), Random(1)
        client = await connect_client(self, proxy.port, "ann")
        link, genuine = client.connection.link, list(proxy.captured)
        for _ in range(20):
            for _ in range(25):
                proxy.inject(junk(random, genuine))
            proxy.inject(random.randbytes(40))
            self.assertEqual((await client.player_info()).login, "ann")
        self.assertIs(client.connection.link, link)

    async def test_no_way_down(self):
        """An encrypted connection cannot be moved to plaintext."""
        self.start()
        client = await connect_client(self, self.ports.port, "ann")
        with self.assertRaises(ValueError):
            await client.change_carrier("plain")
