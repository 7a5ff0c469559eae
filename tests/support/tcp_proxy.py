"""A TCP relay on loopback, for a browser whose network is to be cut."""

from twisted.internet import reactor
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Factory, Protocol


class TcpProxy(Factory):
    """`server_port` may be changed, as when a daemon has restarted."""

    noisy = False

    def __init__(self, test, server_port):
        self.server_port = server_port
        self.ends = set()
        self.stalled = self.refusing = self.one_way = False
        port = reactor.listenTCP(0, self, interface="127.0.0.1")
        self.url = f"http://127.0.0.1:{port.getHost().port}"
        test.addCleanup(port.stopListening)
        test.addCleanup(self.cut)

    def stall(self):
        """Pass nothing on and tell nobody, as in a tunnel. What is held arrives after `mend`."""
        self.stalled = True

    def lose_answers(self):
        """Pass on only what goes to the server. Follow it with `cut`."""
        self.one_way = True

    def cut(self):
        """Break every connection, losing what was held, and refuse new ones."""
        self.refusing = True
        for end in list(self.ends):
            end.transport.abortConnection()

    def mend(self):
        self.stalled = self.refusing = self.one_way = False
        for end in self.ends:
            end.flush()

    def buildProtocol(self, address):
        if self.refusing:
            return None
        near, far = _End(self), _End(self)
        near.other, far.other = far, near
        server = TCP4ClientEndpoint(reactor, "127.0.0.1", self.server_port)
        connectProtocol(server, far).addErrback(lambda _: far.connectionLost())
        return near


class _End(Protocol):
    def __init__(self, proxy):
        self._proxy = proxy
        self._held = []
        self._closing = False

    def connectionMade(self):
        self._proxy.ends.add(self)
        self.transport.setTcpNoDelay(True)
        self.flush()

    def dataReceived(self, data):
        if self._proxy.one_way and self.transport.getPeer().port == self._proxy.server_port:
            return
        self.other._held.append(data)
        self.other.flush()

    def connectionLost(self, reason=None):
        self._proxy.ends.discard(self)
        self.other._closing = True
        self.other.flush()

    def flush(self):
        if self not in self._proxy.ends:
            return
        if self._proxy.refusing:
            self.transport.abortConnection()
        elif not self._proxy.stalled:
            self.transport.writeSequence(self._held)
            self._held = []
            if self._closing:
                self.transport.loseConnection()
