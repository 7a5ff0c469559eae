"""The WebSocket carrier, and what one connection may cost."""

from base64 import b64encode
from hashlib import sha1
from http import HTTPStatus

from twisted.internet import reactor
from twisted.trial.unittest import TestCase
from wsproto.frame_protocol import CloseReason, Opcode
from wsproto.utilities import ACCEPT_GUID

from linbound.client.greeting import HELLO
from linbound.net.drops import DropReason
from linbound.wire.codes import PROTOCOL_VERSION, Code, Status
from linbound.wire.envelope import decode_datagram, encode_payload, encode_unnumbered
from tests.support.daemons import start_daemon
from tests.support.world import datagram, message, messages_in
from tests.web.support import UPGRADE, dial, eventually, fetch, forwarded, open_socket


async def open_connection(stream):
    """Open a LinBound connection, and return its token."""
    stream.send(HELLO)
    token = decode_datagram(await stream.receive())[0]
    stream.send(ping(token))
    await stream.receive()
    return token


def ping(token, content=b""):
    return encode_unnumbered(token, encode_payload(Code.PING, content))


class CarrierTests(TestCase):
    tls = False

    def serve(self, *settings):
        self.daemon = start_daemon(self, "web.enabled=yes", *settings)
        self.drops = self.daemon.drops.totals

    async def connect(self, *settings):
        self.serve(*settings)
        return await open_socket(self, self.daemon, tls=self.tls)

    def peer(self, token):
        return self.daemon.linbound.server.manager.connections[token].peer

    async def assert_cut(self, stream, drop):
        await stream.lost.addTimeout(20, reactor)
        self.assertEqual(self.drops[drop], 1)
        await eventually(lambda: len(self.daemon.limiter) == 0)

    async def test_fragments(self):
        """A message in fragments, with a ping among them, is one datagram."""
        stream = await self.connect()
        stream.send(HELLO[:50], fin=False)
        stream.transport.write(bytes(stream.frames.ping(b"there?")))
        stream.send(HELLO[50:])
        self.assertEqual(await stream.receive(Opcode.PONG), b"there?")
        self.assertEqual(decode_datagram(await stream.receive())[3][0][2], Code.SERVER_INFO)

    async def test_split_frames(self):
        """Frames may arrive a byte at a time, whatever the form of their length."""
        stream = await self.connect()
        token = await open_connection(stream)
        contents = b"short", b"long" * 100
        frames = b"".join(stream.frames.send_data(ping(token, each)) for each in contents)
        for at in range(len(frames)):
            self.peer(token)._connection.dataReceived(frames[at : at + 1])
        for content in contents:
            self.assertTrue((await stream.receive()).endswith(content))

    async def test_message_within_a_message(self):
        """A datagram among fragments would buy room for more of them, without end."""
        stream = await self.connect()
        whole = bytes(stream.frames.send_data(HELLO))
        stream.send(b"never finished", fin=False)
        stream.transport.write(bytes(stream.frames.ping()) + whole)
        self.assertEqual((await stream.receive(Opcode.CLOSE))[0], CloseReason.PROTOCOL_ERROR)
        await self.assert_cut(stream, DropReason.BAD_FRAME)

    async def test_unlawful_frames(self):
        """No mask, a reserved bit or opcode, or a stray continuation ends the connection."""
        self.serve()
        for head in b"\x82\x04", b"\xc2\x80", b"\x83\x80", b"\x80\x80":
            stream = await open_socket(self, self.daemon, tls=self.tls)
            stream.transport.write(head + bytes(4))
            self.assertEqual((await stream.receive(Opcode.CLOSE))[0], CloseReason.PROTOCOL_ERROR)
            await stream.lost

    async def test_closing_in_a_batch(self):
        """What comes before a close frame is handled, what follows is not, and others go on."""
        leaver = await self.connect()
        other = await open_socket(self, self.daemon, tls=self.tls)
        token, other_token = await open_connection(leaver), await open_connection(other)
        junk = bytes(leaver.frames.send_data(b"LB"))
        first = leaver.frames.send_data(ping(token)) + junk
        leaver.transport.write(
            bytes(first + leaver.frames.close(CloseReason.NORMAL_CLOSURE) + junk)
        )
        other.send(ping(other_token, b"still here"))
        self.assertTrue((await other.receive()).endswith(b"still here"))
        await leaver.lost
        self.assertEqual(self.drops, {DropReason.MALFORMED: 1})

    async def test_text(self):
        """A text message ends the connection, whatever follows it."""
        stream = await self.connect()
        stream.transport.write(bytes(stream.frames.send_data("hi") + stream.frames.ping()))
        self.assertEqual((await stream.receive(Opcode.CLOSE))[0], CloseReason.UNSUPPORTED_DATA)
        await self.assert_cut(stream, DropReason.BAD_FRAME)

    async def test_too_big(self):
        """So does a message of over 4,096 bytes."""
        stream = await self.connect()
        stream.send(bytes(4097))
        self.assertEqual((await stream.receive(Opcode.CLOSE))[0], CloseReason.MESSAGE_TOO_BIG)
        await self.assert_cut(stream, DropReason.BAD_FRAME)

    async def test_endless_frame(self):
        """A huge frame is cut off while it is still arriving."""
        stream = await self.connect()
        stream.transport.write(b"\x82\xff" + (1 << 40).to_bytes(8) + bytes(13_000))
        await self.assert_cut(stream, DropReason.BAD_FRAME)

    async def test_endless_message(self):
        """So is a message of ever more small fragments."""
        stream = await self.connect()
        for _ in range(130):
            stream.send(bytes(100), fin=False)
        await self.assert_cut(stream, DropReason.BAD_FRAME)

    async def test_ping_flood(self):
        """A flood of pings is cut off, though datagrams come between them."""
        stream = await self.connect()
        pings = stream.frames.ping() * 100 + stream.frames.send_data(b"x")
        stream.transport.write(bytes(pings * 100))
        await self.assert_cut(stream, DropReason.BAD_FRAME)

    async def test_datagram_flood(self):
        """So is a flood of datagrams."""
        stream = await self.connect()
        stream.transport.write(bytes(stream.frames.send_data(b"x") * 30_000))
        await self.assert_cut(stream, DropReason.TOO_FAST)

    async def test_slow_reader(self):
        """Datagrams for one who does not read are dropped, and flow again when it does."""
        stream = await self.connect()
        token = await open_connection(stream)
        stream.transport.pauseProducing()
        for _ in range(1000):
            self.peer(token).send(bytes(1000))
        self.assertGreater(self.drops[DropReason.SLOW_READER], 500)
        stream.transport.resumeProducing()
        stream.send(ping(token, b"back"))
        while not (await stream.receive()).endswith(b"back"):
            pass

    async def test_goodbye(self):
        """When the client closes, so does its peer, and sending to that does no harm."""
        stream = await self.connect()
        peer = self.peer(await open_connection(stream))
        stream.transport.write(bytes(stream.frames.close(CloseReason.NORMAL_CLOSURE)))
        await eventually(lambda: peer.send(b"late") or peer.closed)
        self.assertEqual((peer.encrypted, len(self.daemon.limiter)), (self.tls, 0))

    async def test_shutdown(self):
        """A daemon that stops says so before it closes the WebSocket."""
        stream = await self.connect()
        await open_connection(stream)
        await self.daemon.stopService()
        self.assertTrue((await stream.receive()).endswith(b"shutdown"))

    async def test_body(self):
        """A large request body is cut off."""
        self.serve()
        stream = await dial(self, self.daemon, self.tls)
        stream.ask("/", {"Content-Length": 10**9}, "POST")
        stream.transport.write(bytes(30_000))
        await self.assert_cut(stream, DropReason.MALFORMED)

    async def test_deadlines(self):
        """An unfinished request has 10 seconds, an idle connection 30, and a WebSocket longer."""
        socket = await self.connect()
        peer = self.peer(await open_connection(socket))
        idle, unfinished = [await dial(self, self.daemon, self.tls) for _ in range(2)]
        unfinished.transport.write(b"GET / HTTP/1.1\r\n")
        idle.ask("/site.json")
        await idle.response()
        await eventually(lambda: len(self.daemon.limiter) == 3)
        real_seconds = reactor.seconds
        for skipped, stream, left in (12, unfinished, 2), (32, idle, 1):
            self.patch(reactor, "seconds", lambda skipped=skipped: real_seconds() + skipped)
            await stream.lost.addTimeout(5, reactor)
            self.assertEqual(len(self.daemon.limiter), left)
        self.assertFalse(peer.closed)


class EncryptedCarrierTests(CarrierTests):
    tls = True


class HandshakeTests(TestCase):
    """RFC 6455 section 4.2."""

    def setUp(self):
        self.daemon = start_daemon(self, "web.enabled=yes")

    async def ask(self, changes, method="GET"):
        headers = {name: value for name, value in (UPGRADE | changes).items() if value is not None}
        return await fetch(self, self.daemon, "/ws/linbound", headers, method)

    async def test_accepted(self):
        """Tokens may be in lists and in any case, and the answer proves that the key was read."""
        answer = await self.ask({"Connection": "keep-alive, UPGRADE", "Upgrade": "WebSocket, h2c"})
        digest = sha1(UPGRADE["Sec-WebSocket-Key"].encode() + ACCEPT_GUID).digest()
        self.assertEqual(answer.status, HTTPStatus.SWITCHING_PROTOCOLS)
        self.assertEqual(answer.headers["sec-websocket-accept"], b64encode(digest).decode())

    async def test_method(self):
        """Only GET can be upgraded."""
        for method in "HEAD", "POST":
            self.assertEqual((await self.ask({}, method)).status, HTTPStatus.METHOD_NOT_ALLOWED)

    async def test_old_http(self):
        """HTTP/1.0 cannot be upgraded."""
        stream = await dial(self, self.daemon)
        lines = "".join(f"{name}: {value}\r\n" for name, value in UPGRADE.items())
        stream.transport.write(f"GET /ws/linbound HTTP/1.0\r\nHost: den\r\n{lines}\r\n".encode())
        self.assertEqual((await stream.response()).status, HTTPStatus.BAD_REQUEST)

    async def test_other_version(self):
        """A client of another version is told which one to use."""
        answer = await self.ask({"Sec-WebSocket-Version": "8"})
        self.assertEqual(answer.status, HTTPStatus.UPGRADE_REQUIRED)
        self.assertEqual(answer.headers["sec-websocket-version"], "13")

    async def test_malformed(self):
        """Each header is needed, and the key must be 16 bytes in base64."""
        keys = "", "!" * 22 + "==", *(b64encode(bytes(size)).decode() for size in (15, 17))
        for changes in (
            *({name: None} for name in UPGRADE),
            *({"Sec-WebSocket-Key": key} for key in keys),
            {"Upgrade": "h2c"},
        ):
            self.assertEqual((await self.ask(changes)).status, HTTPStatus.BAD_REQUEST, changes)


class VisitorTests(TestCase):
    async def test_guests_only(self):
        """A peer has its visitor's address, and is for guests only if a network could read it."""
        for settings, headers, expected in (
            ([], {}, ("127.0.0.1", False, False)),
            (["web.trusted_proxies=loopback"], forwarded("10.0.0.9"), ("10.0.0.9", False, True)),
            (
                ["web.trusted_proxies=loopback"],
                forwarded("203.0.113.7", "https"),
                ("203.0.113.7", True, False),
            ),
        ):
            daemon = start_daemon(self, "web.enabled=yes", *settings)
            token = await open_connection(await open_socket(self, daemon, headers=headers))
            peer = daemon.linbound.server.manager.connections[token].peer
            self.assertEqual((str(peer.address), peer.encrypted, peer.guests_only), expected)

    async def test_passwords_from_the_lan(self):
        """A neighbour's password is refused over HTTP, though it may be a guest; not over HTTPS."""
        daemon = start_daemon(self, "web.enabled=yes", "web.trusted_proxies=loopback")

        async def ask(scheme, code, *fields):
            stream = await open_socket(self, daemon, headers=forwarded("192.168.1.9", scheme))
            token = await open_connection(stream)
            stream.send(datagram(token, message(1, code, *fields)))
            while not (messages := messages_in(await stream.receive())):
                pass
            return messages[0]

        account = "ann", "correct horse"
        self.assertEqual((await ask("https", Code.REGISTER, *account)).code, Status.DONE)
        for code, *fields in (
            (Code.REGISTER, "bob", "correct horse"),
            (Code.LOGIN, *account, PROTOCOL_VERSION),
        ):
            refusal = await ask("http", code, *fields)
            self.assertEqual(refusal.code, Status.FORBIDDEN)
            self.assertIn("use HTTPS", refusal.fields[0])
        guest = await ask("http", Code.GUEST_LOGIN, "cat", PROTOCOL_VERSION)
        member = await ask("https", Code.LOGIN, *account, PROTOCOL_VERSION)
        self.assertEqual([guest.fields[0], member.fields[0]], ["cat", "ann"])

    async def test_caps(self):
        """Past the cap for an address, or the overall one, a connection is closed at once."""
        for limit in "connections_per_address=1", "encrypted_connections=2":
            daemon = start_daemon(self, "web.enabled=yes", f"limits.{limit}")
            await open_socket(self, daemon)
            await open_socket(self, daemon)
            await (await dial(self, daemon)).lost
            self.assertEqual(daemon.drops.totals[DropReason.TOO_MANY_CONNECTIONS], 1)

    async def test_caps_behind_a_proxy(self):
        """Behind a proxy each visitor has a cap, however its address is written; IPv6 by /64."""
        settings = "web.trusted_proxies=loopback", "limits.connections_per_address=1"
        daemon = start_daemon(self, "web.enabled=yes", "web.plaintext_from=anywhere", *settings)
        for addresses in (
            ("10.0.0.1", "10.0.0.1", "::ffff:10.0.0.1", "10.0.0.2"),
            ("fd00::1", "fd00::2", "fd00::3", "fd00:0:0:1::1"),
        ):
            statuses = [
                (await fetch(self, daemon, "/ws/linbound", UPGRADE | forwarded(address))).status
                for address in addresses
            ]
            self.assertEqual(
                statuses,
                [
                    HTTPStatus.SWITCHING_PROTOCOLS,
                    HTTPStatus.SWITCHING_PROTOCOLS,
                    HTTPStatus.TOO_MANY_REQUESTS,
                    HTTPStatus.SWITCHING_PROTOCOLS,
                ],
            )
