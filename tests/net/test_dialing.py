"""A client's plain UDP link."""

import select

from twisted.internet import reactor
from twisted.internet.defer import DeferredQueue
from twisted.internet.main import CONNECTION_LOST
from twisted.internet.task import deferLater
from twisted.python.failure import Failure
from twisted.trial.unittest import TestCase

from linbound.net.dialing import UDPLink
from linbound.net.peer import Receiver
from tests.support.sockets import Socket


class Inbox(Receiver):
    def __init__(self):
        self.queue = DeferredQueue()

    def datagram_received(self, peer, datagram, now):
        if datagram == b"poison":
            raise ZeroDivisionError
        self.queue.put(datagram)


class UDPLinkTests(TestCase):
    timeout = 10

    def setUp(self):
        self.server, self.inbox = Socket(self), Inbox()
        others = set(reactor.getReaders())
        self.link = UDPLink(reactor, "127.0.0.1", self.server.port, self.inbox)
        self.addCleanup(self.link.close)
        [self.reader] = set(reactor.getReaders()) - others

    async def answer(self, *datagrams):
        self.link.send(b"hello")
        _, source = await self.server.receive()
        for datagram in datagrams:
            self.server.send(datagram, source)
        return await self.inbox.queue.get()

    async def test_port_unreachable(self):
        """A link that sent to a closed port hears the server that opens it later."""
        await self.server.close()
        self.link.send(b"too early")
        self.assertTrue(select.select([self.reader], [], [], 5)[0])
        while select.select([self.reader], [], [], 0)[0]:  # Until the reactor has seen the error.
            await deferLater(reactor, 0)
        self.server = Socket(self, port=self.server.port)
        self.assertEqual(await self.answer(b"welcome"), b"welcome")

    async def test_receiver_fails(self):
        """An error over one datagram is logged, and the next is delivered."""
        self.assertEqual(await self.answer(b"poison", b"welcome"), b"welcome")
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_shutdown(self):
        """What the reactor tells its readers as it stops closes the socket."""
        self.reader.connectionLost(Failure(CONNECTION_LOST))
        self.assertEqual(self.reader.fileno(), -1)
        self.assertNotIn(self.reader, reactor.getReaders())
