"""The UDP carrier, on real sockets."""

import errno
import socket
from itertools import islice

from twisted.internet import reactor
from twisted.internet.defer import gatherResults
from twisted.trial.unittest import SkipTest, TestCase

from linbound.net import sockets
from linbound.net.addresses import LAN, AddressSet
from linbound.net.drops import DropReason, Drops
from linbound.net.peer import Receiver
from linbound.net.sockets import CannotListen, bind_all, udp_server_socket, udp_socket
from linbound.net.udp import SplitPorts, UDPPort
from tests.support.sockets import Socket
from tests.support.waiting import until

STOCK_RMEM_MAX = 212_992


def send_from_new_port(datagram, server):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as client:
        client.sendto(datagram, server)


class Echo(Receiver):
    def __init__(self):
        self.peers, self.batches = [], 0

    def datagram_received(self, peer, datagram, now):
        self.peers.append(peer)
        if datagram == b"raise":
            raise ZeroDivisionError
        peer.send(datagram)

    def plaintext_refused(self, peer, datagram):
        peer.send(b"no")

    def flush(self):
        self.batches += 1


class UDPTests(TestCase):
    def listen(self, hosts=("127.0.0.1",), policy=LAN, split=None, make_socket=udp_server_socket):
        self.echo, self.drops = Echo(), Drops(reactor)
        self.sockets = bind_all(make_socket, hosts, 0)
        for udp in self.sockets:
            self.port = UDPPort(reactor, udp, self.echo, policy, self.drops, split=split)
            self.port.start()
            self.addCleanup(udp.close)
            self.addCleanup(self.port.stop)
        return self.sockets[0].getsockname()[1]

    def shrink_buffers(self):
        for udp in self.sockets[0], *self.sockets[0].siblings:
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, STOCK_RMEM_MAX)

    async def test_answers_from_the_address_asked(self):
        """A client of 127.0.0.2 is answered from 127.0.0.2, and of 127.0.0.3 from there."""
        port, client = self.listen(hosts=()), Socket(self)
        for host in "127.0.0.2", "127.0.0.3":
            self.assertEqual(await client.ask(b"hi", (host, port)), (b"hi", (host, port)))

    async def test_broadcast(self):
        """A broadcast is answered from the interface's own address."""
        port, client = self.listen(hosts=()), Socket(self)
        client.transport.setBroadcastAllowed(True)
        answer = await client.ask(b"hi", ("127.255.255.255", port))
        self.assertEqual(answer, (b"hi", ("127.0.0.1", port)))

    async def test_ipv6(self):
        """By default the same port is open on IPv6."""
        port = self.listen(hosts=())
        if len(self.sockets) < 2:
            raise SkipTest("this machine has no IPv6")
        self.assertEqual(
            await Socket(self, "::1").ask(b"hi", ("::1", port)), (b"hi", ("::1", port))
        )

    async def test_other_systems(self):
        """Without Linux's packet info, the port still serves."""
        self.patch(sockets, "KNOWS_DESTINATION", False)
        server = ("127.0.0.1", self.listen())
        self.assertEqual(await Socket(self).ask(b"hi", server), (b"hi", server))

    async def test_batches_and_identity(self):
        """Datagrams that wait together are one batch, and one path is one peer."""
        server, client = ("127.0.0.1", self.listen()), Socket(self)
        for _ in range(5):
            client.send(b"hi", server)
        await gatherResults([client.receive() for _ in range(5)])
        self.assertEqual((self.echo.batches, len(set(self.echo.peers))), (1, 1))

    async def test_burst(self):
        """A crowd's burst, far larger than a stock buffer, is whole though the port is busy."""
        server, heard, late = ("127.0.0.1", self.listen()), [], []
        self.shrink_buffers()
        burst = [b"%100d" % number for number in range(3000)]
        unsent, regular, from_regular = iter(burst), Socket(self), burst[::10]

        def more_arrive():
            for datagram in islice(unsent, 4):
                send = regular.send if datagram in from_regular else send_from_new_port
                send(datagram, server)

        def handle(peer, datagram, now):
            self.echo.peers.append(peer)
            heard.append(datagram)
            late.append(peer.is_read_late)
            more_arrive()

        def answer():
            for _ in range(200):
                self.echo.peers[0].send(b"answer")
                more_arrive()

        self.echo.datagram_received, self.echo.flush = handle, answer
        more_arrive()
        await until(lambda: len(heard) == len(burst))
        self.assertEqual(sorted(heard), burst)
        # Senders may land on different sockets, so only each one's own order is kept.
        self.assertEqual([each for each in heard if each in from_regular], from_regular)
        self.assertEqual((late[0], any(late), late[-1]), (False, True, False))

    async def test_policy(self):
        """Plaintext from outside the policy is counted, and never reaches the service."""
        server = ("127.0.0.1", self.listen(policy=AddressSet.parse("127.0.0.9")))
        self.assertEqual((await Socket(self).ask(b"hi", server))[0], b"no")
        self.assertEqual((await Socket(self, "127.0.0.9").ask(b"hi", server))[0], b"hi")
        self.assertEqual(self.drops.totals, {DropReason.PLAINTEXT_REFUSED: 1})

    async def test_dead_client(self):
        """ICMP errors from a client that has gone disturb nobody."""
        server, gone = ("127.0.0.1", self.listen()), Socket(self)
        await gone.ask(b"hi", server)
        await gone.close()
        for _ in range(3):
            self.echo.peers[0].send(b"anyone?")
        self.assertEqual((await Socket(self).ask(b"hi", server))[0], b"hi")
        self.assertEqual(self.drops.totals, {})

    async def test_full_send_buffer(self):
        """A send that fails is a counted loss, and later ones go out."""
        errors = [errno.EAGAIN, errno.ENOBUFS]  # Loopback never fills, so these are staged.

        class Choking(socket.socket):
            def sendmsg(self, *arguments):
                if errors:
                    raise OSError(errors.pop(), "full")
                return super().sendmsg(*arguments)

        port = self.listen(make_socket=lambda family: Choking(family, socket.SOCK_DGRAM))
        client = Socket(self)
        for datagram in b"1", b"2", b"3":
            client.send(datagram, ("127.0.0.1", port))
        self.assertEqual((await client.receive())[0], b"3")
        self.assertEqual(self.drops.totals, {DropReason.SEND_FAILED: 2})

    async def test_receiver_raises(self):
        """An exception costs one datagram, and the port goes on."""
        server, client = ("127.0.0.1", self.listen()), Socket(self)
        client.send(b"raise", server)
        self.assertEqual((await client.ask(b"hi", server))[0], b"hi")
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    async def test_never_sends_to_itself(self):
        """With a client port equal to our own, a client on our own address gets nothing."""
        port = self.listen()
        self.port._plain.client_port = port
        Socket(self).send(b"loop", ("127.0.0.1", port))
        neighbour = Socket(self, "127.0.0.2", port)
        self.assertEqual((await neighbour.ask(b"hi", ("127.0.0.1", port)))[0], b"hi")
        self.assertEqual((len(self.echo.peers), self.drops.totals), (1, {DropReason.OWN_PORT: 1}))

    async def test_split_ports(self):
        """With split ports, answers leave another socket for a fixed port."""
        listener, (sender,) = Socket(self), bind_all(udp_socket, ["127.0.0.1"], 0)
        self.addCleanup(sender.close)
        port = self.listen(split=SplitPorts(sender, listener.port))
        Socket(self).send(b"hi", ("127.0.0.1", port))
        self.assertEqual(await listener.receive(), (b"hi", sender.getsockname()))


class CappedBufferTests(UDPTests):
    """All the same, where the system grants less buffer than is wanted."""

    def setUp(self):
        self.patch(sockets, "_BUFFER_BYTES", 2**30 - 1)

    async def test_crowd(self):
        """A crowd's burst waits whole, however long the daemon takes to look."""
        server = ("127.0.0.1", self.listen())
        self.shrink_buffers()
        for _ in range(1200):
            send_from_new_port(bytes(100), server)
        await until(lambda: len(self.echo.peers) == 1200)

    async def test_one_answer_to_a_broadcast(self):
        """Every socket hears it, and one answers."""
        port, client = self.listen(hosts=()), Socket(self)
        client.transport.setBroadcastAllowed(True)
        await client.ask(b"all", ("127.255.255.255", port))
        self.assertEqual((await client.ask(b"you", ("127.0.0.1", port)))[0], b"you")

    def test_port_in_use(self):
        """A second daemon cannot join the group, and closing frees the port."""
        port = self.listen()
        self.assertRaises(CannotListen, bind_all, udp_server_socket, ["127.0.0.1"], port)
        self.port.stop()
        self.sockets[0].close()
        bind_all(udp_socket, ["127.0.0.1"], port)[0].close()
