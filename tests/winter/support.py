"""Peers in memory, and ports and inboxes for real ones."""

import socket

from twisted.internet import reactor
from twisted.internet.defer import DeferredQueue

from linbound.net.addresses import parse_address
from linbound.net.drops import Drops
from linbound.net.peer import Peer, Receiver
from linbound.winter.codec import decode

LOOPBACK_BROADCAST = "127.255.255.255"


def new_drops(clock=reactor):
    return Drops(clock)


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        return udp.getsockname()[1]


class MemoryPeer(Peer):
    carrier, encrypted = "memory", False

    def __init__(self, host="10.0.0.1", port=1000):
        super().__init__(parse_address(host), port)
        self.sent = []

    def send(self, datagram):
        self.sent.append(datagram)

    def take(self, read=decode):
        """What it was sent since the last call."""
        sent, self.sent = self.sent, []
        return [read(datagram) for datagram in sent]


class Inbox(Receiver):
    """`await next(kind)` gives the next winter message of a kind."""

    def __init__(self):
        self.queue = DeferredQueue()

    def datagram_received(self, peer, datagram, now):
        self.queue.put(decode(datagram))

    async def next(self, kind=object):
        while not isinstance(message := await self.queue.get(), kind):
            pass
        return message
