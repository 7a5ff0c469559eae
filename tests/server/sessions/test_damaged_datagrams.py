"""Seeded damage to the datagrams of players in a match."""

from random import Random

from linbound.wire.envelope import decode_datagram
from linbound.wire.request import REQUESTS
from tests.server.support import ServerTestCase
from tests.simulation.invariants import check_empty
from tests.simulation.vocabulary import fields_for
from tests.support.world import World, datagram, hello, message

NAMES = ["ann", "bob", "cat", "Éva"]


class DamageTests(ServerTestCase):
    def test_bytes(self):
        """Random bytes and damaged datagrams are each answered, acked or counted as a drop."""
        for seed in range(10):
            world, random = World(self, seed=seed), Random(seed)
            first = [world.player(NAMES[0]), *world.guests(*NAMES[1:])]
            clients = list(first)
            world.match(*clients)
            for _ in range(400):
                index, code = random.randrange(len(clients)), random.choice(list(REQUESTS))
                if clients[index].closed:
                    clients[index] = world.return_of(first[index])
                client, fields = clients[index], fields_for(code, random, {"login": NAMES})
                request = message(client.acked + 1, code, *fields, response=client.prompt)
                whole = [hello(), b"\nann\x03pw\0", *[datagram(client.token, request)] * 6]
                data = damage(random.choice(whole), random)
                before = world.drops.totals.total(), len(client.peer.received), client.acked
                client.raw(data)
                world.advance(0.05)
                if before == (world.drops.totals.total(), len(client.peer.received), client.acked):
                    self.assertEqual(decode_datagram(data)[3], [], data)
            for client in clients:
                client.acking = False
            world.advance(2000)
            check_empty(world)
            self.assertEqual(world.log, [])


def damage(data, random):
    at = random.randrange(len(data))
    return random.choice(
        [
            random.randbytes(random.randrange(1300)),
            data[:at],
            data + random.randbytes(random.randrange(20)),
            *[data[:at] + random.randbytes(1) + data[at + 1 :]] * 4,
        ]
    )
