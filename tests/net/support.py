"""What the tests of both encrypted carriers share."""

from linbound.net.peer import Receiver


class Echo(Receiver):
    def __init__(self):
        self.peers, self.heard = [], []

    def datagram_received(self, peer, datagram, now):
        self.peers.append(peer)
        self.heard.append(datagram)
        peer.send(datagram)


def presenting(pair, context):
    context.use_certificate(pair.chain[0])
    context.use_privatekey(pair.key)
    for issuer in pair.chain[1:]:
        context.add_extra_chain_cert(issuer)
    return context


def pass_time(clock, seconds):
    for _ in range(seconds):
        clock.advance(1)
