"""A daemon in a network namespace, whose gateway may be forwarding for anybody."""

import json
import sys
from http import HTTPStatus

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase, TestCase

from linbound.net import gateways
from linbound.net.addresses import parse_address
from tests.support.daemons import TWISTD, launch_daemon, scratch_folder
from tests.support.namespaces import Namespace

# Given the daemon's address and some of its own, this prints what each of those is served.
# The last must be one that is served: its answer shows that the earlier pings have been read.
_VISIT = r"""
import http.client, json, select, socket, sys

def over_http(source, path, headers={}):
    web = http.client.HTTPConnection(sys.argv[1], 6580, 20, (source, 0))
    web.request("GET", path, headers=headers)
    return web.getresponse().status

def ping(source):
    udp = socket.socket(socket.AF_INET6 if ":" in source else socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind((source, 0))
    udp.sendto(b"\x08\0", (sys.argv[1], 6545))
    return udp

pings = {each: ping(each) for each in sys.argv[2:]}
select.select([pings[sys.argv[-1]]], [], [], 20)
upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
           "Sec-WebSocket-Key": "AAECAwQFBgcICQoLDA0ODw=="}
print(json.dumps([
    [over_http(each, "/"), over_http(each, "/ws/linbound", upgrade),
     udp in select.select([udp], [], [], 0)[0]]
    for each, udp in pings.items()
]))
"""
SERVED, REFUSED = (
    [HTTPStatus.OK, HTTPStatus.SWITCHING_PROTOCOLS, True],
    [HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.FORBIDDEN, False],
)


class ContainerTests(TestCase):
    timeout = 60

    async def start(self, *settings):
        self.host, container = Namespace(self), Namespace(self)
        self.host.connect("bridge0", "172.17.0.1", container, "eth0", "172.17.0.2")
        self.host.ip(
            "address add 172.17.0.3/24 dev bridge0",
            *(f"address add fd00::{n}/64 dev bridge0 nodad" for n in (1, 3)),
        )
        container.ip("address add fd00::2/64 dev eth0 nodad", "route add default via fd00::1")
        daemon = launch_daemon(
            self,
            scratch_folder(self),
            *("daemon.interface=all", "linbound.port=6545", "web.enabled=yes", "web.port=6580"),
            *settings,
            command=[*container.prefix, *TWISTD],
        )
        await daemon.expect("To play, open")

    async def visit(self, *addresses):
        visitor = self.host.spawn(sys.executable, "-c", _VISIT, *addresses)
        self.assertEqual(await visitor.wait(), 0, visitor.output)
        return json.loads(visitor.output)

    async def test_gateway(self):
        """The gateway gets no plain HTTP, WebSocket or UDP, and a neighbour gets them all."""
        await self.start()
        for network in "172.17.0.", "fd00::":
            served = await self.visit(*(f"{network}{n}" for n in (2, 1, 3)))
            self.assertEqual(served, [REFUSED, SERVED], network)

    async def test_listed(self):
        """A host who lists the gateway has it served."""
        await self.start("daemon.plaintext_from=lan, 172.17.0.1")
        self.assertEqual(await self.visit("172.17.0.2", "172.17.0.1"), [SERVED])


class TableTests(SynchronousTestCase):
    def test_moving(self):
        """A gateway that appears while the daemon runs is known within seconds."""
        folder, clock = scratch_folder(self), Clock()
        self.patch(gateways, "_TABLES", folder)
        known, router = gateways.Gateways(clock), parse_address("10.1.1.10")
        self.assertNotIn(router, known)
        (folder / "route").write_text("Iface Destination Gateway\nwlan0 00000000 0A01010A\n")
        clock.advance(gateways.REREAD_SECONDS)
        self.assertIn(router, known)
