"""The TLS carrier, on real sockets, against Python's `ssl`."""

import contextlib
import socket
import ssl
import struct
from functools import partial

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.task import Clock
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import TestCase

from linbound.net.addresses import AddressSet
from linbound.net.contexts import tls_context, tls_server_context
from linbound.net.dialing import Unreachable
from linbound.net.drops import DropReason, Drops
from linbound.net.limiter import ConnectionLimiter
from linbound.net.sockets import bind_all, tcp_socket
from linbound.net.tls.client import TLSLink
from linbound.net.tls.server import TLSServer
from linbound.net.trust import connection_to
from tests.net.support import Echo, pass_time
from tests.support.certificates import issue
from tests.support.waiting import until


def frame(datagram):
    return len(datagram).to_bytes(2) + datagram


def read_frame(tls):
    def read(size):
        data = b""
        while len(data) < size and (more := tls.recv(size - len(data))):
            data += more
        return data

    return read(int.from_bytes(read(2)))


class StillReactor(Clock):
    """Real sockets, and time that only a test moves."""

    addReader, removeReader = reactor.addReader, reactor.removeReader


class TLSTests(TestCase):
    timeout = 20

    def setUp(self):
        self.clock, self.echo = StillReactor(), Echo()
        self.drops = Drops(self.clock, AddressSet.parse("none"))
        self.limiter = ConnectionLimiter(self.clock, self.drops, 3, 3)
        context = tls_server_context(issue())
        self.server = TLSServer(
            self.clock, lambda: context, self.echo, self.limiter, self.drops, 100
        )
        with bind_all(tcp_socket, ["127.0.0.1"], 0)[0] as tcp:
            self.address = tcp.getsockname()
            port = reactor.adoptStreamPort(tcp.fileno(), tcp.family, self.server)
        self.addCleanup(self.server.stop)
        self.addCleanup(port.stopListening)

    def connect(self):
        return self.enterContext(socket.create_connection(self.address, 10))

    async def shake_hands(self, version=ssl.TLSVersion.TLSv1_3):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        context.maximum_version = version
        context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF  # So that b"" means close_notify.
        tls = await deferToThread(context.wrap_socket, self.connect(), suppress_ragged_eofs=False)
        self.enterContext(tls)
        self.assertEqual(await self.ask(tls, b"first"), b"first")
        return tls

    def enterContext(self, closable):
        self.addCleanup(closable.close)
        return closable

    def ask(self, tls, datagram):
        tls.sendall(frame(datagram))
        return deferToThread(read_frame, tls)

    async def test_versions(self):
        """TLS 1.2 and 1.3 carry frames of 1 to 4,096 bytes."""
        for version in ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3:
            tls = await self.shake_hands(version)
            for datagram in b"x", bytes(4096):
                self.assertEqual(await self.ask(tls, datagram), datagram)

    async def test_weak_ciphers(self):
        """A suite without forward secrecy, or with CBC, is refused."""
        for suite in "AES128-GCM-SHA256", "ECDHE-ECDSA-AES128-SHA256":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            context.maximum_version = ssl.TLSVersion.TLSv1_2
            context.set_ciphers(suite)
            with self.assertRaisesRegex(ssl.SSLError, "HANDSHAKE_FAILURE"):
                await deferToThread(context.wrap_socket, self.connect())

    async def test_no_tickets(self):
        """No version is given a ticket, whose key would outlive the session."""
        for version in ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3:
            self.assertFalse((await self.shake_hands(version)).session.has_ticket)

    async def test_reset_before_accept(self):
        """A client that has gone before it is accepted frees its place."""
        tcp = self.connect()
        tcp.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        tcp.close()
        await until(lambda: self.drops.totals)
        self.assertEqual(len(self.limiter), 0)

    async def test_frames_across_records(self):
        """Frames may be split anywhere, or share a record."""
        tls = await self.shake_hands()
        for byte in frame(b"slow"):
            tls.sendall(bytes([byte]))
        tls.sendall(frame(bytes(4000)) * 10)
        await until(lambda: len(self.echo.heard) == 12)
        self.assertEqual(self.echo.heard[1:], [b"slow", *[bytes(4000)] * 10])

    async def test_bad_frames(self):
        """A length of 0 or over 4,096 closes the connection, and nothing after it is read."""
        for length in 0, 4097:
            tls = await self.shake_hands()
            tls.sendall(length.to_bytes(2) + frame(b"after"))
            self.assertEqual(await deferToThread(tls.recv, 1), b"")
        self.assertEqual(self.echo.heard, [b"first"] * 2)
        self.assertEqual((self.drops.totals, len(self.limiter)), ({DropReason.BAD_FRAME: 2}, 0))

    async def test_unfit_datagrams(self):
        """A datagram that fits no frame is lost, and the stream stays in step."""
        tls = await self.shake_hands()
        for size in 0, 4097, 70000:
            self.echo.peers[0].send(bytes(size))
        self.assertEqual(await self.ask(tls, b"hi"), b"hi")

    async def test_not_tls(self):
        """A client of another protocol is counted and closed."""
        self.connect().sendall(b"GET / HTTP/1.0\r\n\r\n")
        await until(lambda: self.drops.totals)
        self.assertEqual(
            (self.drops.totals, len(self.limiter)), ({DropReason.HANDSHAKE_FAILED: 1}, 0)
        )

    async def test_handshake_deadline(self):
        """A connection that never shakes hands is closed after 10 seconds."""
        tcp = self.connect()
        await until(lambda: len(self.limiter))
        pass_time(self.clock, 9)
        self.assertEqual(len(self.limiter), 1)
        pass_time(self.clock, 2)
        await deferToThread(tcp.makefile("rb").read)
        self.assertEqual(
            (self.drops.totals, len(self.limiter)), ({DropReason.HANDSHAKE_FAILED: 1}, 0)
        )

    async def test_idle(self):
        """A silent connection gets close_notify after the service's timeout."""
        tls = await self.shake_hands()
        pass_time(self.clock, 99)
        self.assertFalse(self.echo.peers[0].closed)
        pass_time(self.clock, 2)
        self.assertEqual(await deferToThread(tls.recv, 1), b"")

    async def test_full(self):
        """A connection past the cap is closed at once."""
        *_, last = [self.connect() for _ in range(4)]
        self.assertEqual(await deferToThread(last.recv, 1), b"")
        self.assertEqual(self.drops.totals, {DropReason.TOO_MANY_CONNECTIONS: 1})

    def flood(self, peer):
        """Send 8 MB, and return the datagrams that were not dropped."""
        datagrams = [number.to_bytes(2) * 1000 for number in range(4000)]
        for datagram in datagrams:
            peer.send(datagram)
        return datagrams[: len(datagrams) - self.drops.totals[DropReason.SLOW_READER]]

    async def test_slow_reader(self):
        """A slow reader loses whole datagrams, delays nobody, and can catch up."""
        slow, other = await self.shake_hands(), await self.shake_hands()
        kept = self.flood(self.echo.peers[0])
        self.assertLess(len(kept), 500)
        self.assertEqual(await self.ask(other, b"hi"), b"hi")
        self.assertEqual(await deferToThread(lambda: [read_frame(slow) for _ in kept]), kept)
        self.assertEqual(await self.ask(slow, b"hi"), b"hi")

    async def test_never_reads(self):
        """A client that sends but never reads counts as silent."""
        tls = await self.shake_hands()
        peer = self.echo.peers[0]
        pass_time(self.clock, 60)
        self.flood(peer)
        tls.sendall(frame(b"hi"))
        await until(lambda: len(self.echo.heard) == 2)
        pass_time(self.clock, 41)
        self.assertEqual((peer.closed, len(self.limiter)), (True, 0))

    async def test_reset(self):
        """Sending to a client that has crashed raises nothing, and frees its place."""
        tls = await self.shake_hands()
        tls.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        tls.close()
        self.flood(self.echo.peers[0])
        await until(lambda: self.echo.peers[0].closed)
        self.assertEqual(len(self.limiter), 0)

    async def test_service_raises(self):
        """An exception in the service costs one datagram."""
        tls = await self.shake_hands()
        self.echo.heard = None
        tls.sendall(frame(b"lost"))
        await until(lambda: self.drops.totals)
        self.echo.heard = []
        self.assertEqual(await self.ask(tls, b"hi"), b"hi")
        self.assertEqual(len(self.flushLoggedErrors(AttributeError)), 1)

    async def test_stop(self):
        """A server that stops delivers its last words, then close_notify."""
        tls = await self.shake_hands()
        self.echo.peers[0].send(b"goodbye")
        self.server.stop()
        self.assertEqual((read_frame(tls), tls.recv(1)), (b"goodbye", b""))

    def link(self):
        secure = partial(connection_to, "127.0.0.1", tls_context())
        link = TLSLink(reactor, secure, *self.address)
        self.addCleanup(link.close)
        return link

    async def test_client_is_turned_away(self):
        """Our client says so when the server hangs up during the handshake."""
        for _ in range(3):
            self.connect()
        with self.assertRaisesRegex(Unreachable, "failed: the connection was lost"):
            await self.link().shake_hands()

    async def test_client_is_turned_away_at_once(self):
        """Nothing is logged if the server has hung up before our client sees the connection."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.address = listener.getsockname()
            shaking = Deferred.fromCoroutine(self.link().shake_hands())
            # Timers run in order, so this one follows the connect and comes before the next poll.
            reactor.callLater(0, lambda: listener.accept()[0].close())
            with self.assertRaises(Unreachable):
                await shaking
        self.assertEqual(self.flushLoggedErrors(), [])

    async def test_client_is_cancelled(self):
        """Cancelling our client while it connects is a plain cancellation."""
        shaking = Deferred.fromCoroutine(self.link().shake_hands())
        shaking.cancel()
        with contextlib.suppress(CancelledError):
            await shaking
            self.fail("it connected")
