"""A plain UDP socket on loopback, for tests that speak in bytes."""

from twisted.internet import reactor
from twisted.internet.defer import DeferredQueue
from twisted.internet.protocol import DatagramProtocol


class Socket(DatagramProtocol):
    """`await receive()` gives the next datagram and its source."""

    noisy = False

    def __init__(self, test, host="127.0.0.1", port=0):
        self.queue = DeferredQueue()
        self.receive = self.queue.get
        listening = reactor.listenUDP(port, self, host)
        self.port = listening.getHost().port
        self.send, self.close = listening.write, listening.stopListening
        test.addCleanup(self.close)

    def datagramReceived(self, datagram, source):
        self.queue.put((datagram, source[:2]))

    async def ask(self, datagram, destination):
        self.send(datagram, destination)
        return await self.receive()
