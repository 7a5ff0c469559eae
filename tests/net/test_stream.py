"""The stream as a transport, with Twisted's own protocols on it."""

from io import BytesIO
from pathlib import Path
from random import Random

import treq
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.interfaces import IConsumer, IPushProducer, IReadWriteDescriptor, ITransport
from twisted.internet.protocol import Factory
from twisted.internet.testing import AccumulatingProtocol
from twisted.protocols.basic import FileSender
from twisted.trial.unittest import TestCase
from twisted.web.server import Site
from twisted.web.static import File
from zope.interface.verify import verifyObject

from linbound.net.drops import Drops
from linbound.net.http import HTTPServer
from linbound.net.limiter import ConnectionLimiter
from linbound.net.sockets import bind_all, tcp_socket
from linbound.net.stream import Stream

CONTENT = Random(1).randbytes(2 << 20)


class TransportTests(TestCase):
    timeout = 20

    def test_interfaces(self):
        """A stream has all of each interface that Twisted's protocols use."""
        for interface in ITransport, IConsumer, IPushProducer, IReadWriteDescriptor:
            self.assertTrue(verifyObject(interface, Stream(None)))

    async def test_stock_site(self):
        """A site with nothing of ours in it serves a file far larger than the stream's buffer."""
        folder = Path(self.mktemp())
        folder.mkdir()
        (folder / "large").write_bytes(CONTENT)
        drops = Drops(reactor)
        limiter = ConnectionLimiter(reactor, drops, 1, 1)
        server = HTTPServer(reactor, Site(File(str(folder))), limiter, drops)
        self.addCleanup(lambda: Deferred.fromCoroutine(server.stop()))
        with bind_all(tcp_socket, ["127.0.0.1"], 0)[0] as tcp:
            url = f"http://127.0.0.1:{tcp.getsockname()[1]}/large"
            server.listen([tcp])
        response = await treq.get(url, persistent=False)
        self.assertEqual(await response.content(), CONTENT)

    async def test_pull_producer(self):
        """A producer that waits to be asked is asked until it has finished."""
        receiver, stream = AccumulatingProtocol(), Stream(None)
        receiver.closedDeferred = closed = Deferred()
        factory = Factory.forProtocol(lambda: receiver)
        factory.protocolConnectionMade = None
        port = reactor.listenTCP(0, factory, interface="127.0.0.1")
        self.addCleanup(port.stopListening)
        await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", port.getHost().port), stream)
        await FileSender().beginFileTransfer(BytesIO(CONTENT), stream)
        stream.loseConnection()
        await closed
        self.assertEqual(receiver.data, CONTENT)
