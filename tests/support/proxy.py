"""A UDP relay on loopback that behaves like a bad network, or like a NAT."""

from random import Random

from twisted.internet import reactor
from twisted.internet.defer import gatherResults, maybeDeferred
from twisted.internet.protocol import DatagramProtocol


class Proxy(DatagramProtocol):
    """Each chance applies to each datagram, in each direction. `captured` holds them all."""

    noisy = False

    def __init__(self, test, server_port, loss=0, duplication=0, reordering=0, seed=1):
        self.loss, self.duplication, self.reordering = loss, duplication, reordering
        self.captured = []
        self.lost = 0
        self._server = ("127.0.0.1", server_port)
        self._random = Random(seed)
        self._mappings = {}
        self._delayed = []
        self._ports = [reactor.listenUDP(0, self, "127.0.0.1")]
        self.port = self._ports[0].getHost().port
        test.addCleanup(self._stop)

    def rebind(self):
        """Forget every mapping, so that clients reach the server from new ports."""
        self._mappings.clear()

    def inject(self, datagram):
        """Send the server a datagram from each client's own address."""
        for mapping in self._mappings.values():
            mapping.transport.write(datagram, self._server)

    def datagramReceived(self, datagram, client):
        if client not in self._mappings:
            self._mappings[client] = _Mapping(self, client)
            self._ports.append(reactor.listenUDP(0, self._mappings[client], "127.0.0.1"))
        self._pass(self._mappings[client].transport, datagram, self._server)

    def answer(self, mapping, datagram, client):
        if self._mappings.get(client) is mapping:
            self._pass(self.transport, datagram, client)

    def _pass(self, transport, datagram, destination):
        self.captured.append(datagram)
        chance = self._random.random
        if chance() < self.loss:
            self.lost += 1
            return
        for _ in range(1 + (chance() < self.duplication)):
            if chance() < self.reordering:
                call = reactor.callLater(chance() * 0.04, transport.write, datagram, destination)
                self._delayed.append(call)
            else:
                transport.write(datagram, destination)

    def _stop(self):
        for call in self._delayed:
            if call.active():
                call.cancel()
        return gatherResults([maybeDeferred(port.stopListening) for port in self._ports])


class _Mapping(DatagramProtocol):
    noisy = False

    def __init__(self, proxy, client):
        self._proxy, self._client = proxy, client

    def datagramReceived(self, datagram, source):
        self._proxy.answer(self, datagram, self._client)
