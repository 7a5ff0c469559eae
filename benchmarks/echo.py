"""The least that a UDP server on stock Twisted can do."""

from typing import Any

from twisted.internet import task
from twisted.internet.defer import Deferred
from twisted.internet.protocol import DatagramProtocol


class Echo(DatagramProtocol):
    transport: Any

    def datagramReceived(self, datagram: bytes, addr: Any) -> None:
        self.transport.write(datagram, addr)


def main(reactor: Any) -> Deferred[None]:
    print(reactor.listenUDP(0, Echo(), "127.0.0.1").getHost().port, flush=True)
    return Deferred()


if __name__ == "__main__":
    task.react(main)
