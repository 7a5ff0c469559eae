"""Seeded random use: whatever clients do, the lobby stays sound and ends up empty."""

from collections import Counter
from random import Random

from linbound.wire.envelope import decode_datagram
from tests.lobby.support import LobbyTestCase
from tests.support.world import PASSWORD, World, datagram, hello, message

NAMES = ["ann", "bob", "cat", "dan", "Éva"]
ODD_FIELDS = ["", " ", "0", "-1", "9" * 30, "A", "start", "#", "\n", "é" * 60, b"\xff", *NAMES]
TYPES = ["solo", "duo", "multi", "points"]
RECIPIENTS = ["", "ROOM", "TEAM", "CHANNEL", "#x", *NAMES]


class Crowd:
    """Clients who mostly try to play, and otherwise do anything."""

    def __init__(self, world, random):
        self.world, self.random = world, random
        self.clients = [world.player(NAMES[0]), *world.guests(*NAMES[1:])]
        self.tickets = {client.login: client.ticket for client in self.clients}
        self.everyone = list(self.clients)
        world.match(*self.clients[: random.choice([2, 4])])

    def step(self):
        index = self.random.randrange(len(self.clients))
        if self.clients[index].closed or self.random.random() < 0.02:
            self.clients[index] = self.reconnect()
        acts = {self.play: 12, self.request: 12, self.odd_request: 3, self.wait: 2, self.stall: 1}
        self.random.choices(list(acts), list(acts.values()))[0](self.clients[index])

    def reconnect(self):
        client, name = self.world.connect(), self.random.choice(NAMES)
        client.send(22, name, self.tickets[name], 1)
        self.everyone.append(client)
        return client

    def play(self, client):
        random, rooms = self.random, [room.number for room in self.world.lobby.rooms]
        shot = 120, random.randrange(400), random.randrange(181), random.choice([1, 2, 55])
        join = 49, random.choice(rooms or [0]), ""
        request = random.choice([shot, shot, join, (58, random.choice("AB"), 1), (115, "start")])
        client.send(*request, response=client.prompt)

    def request(self, client):
        client.send(*self.some_request(), to=self.random.choice(RECIPIENTS), response=client.prompt)

    def some_request(self):
        pick, name = self.random.choice, self.random.choice(NAMES)
        return pick(
            [
                *[(8, "x"), (51,), (121,), (210, 0), (255,), (50, "room", ""), (220, name)],
                *[(59, name), (24, name, 1), (10, name, PASSWORD, 1), (100, "", "hi")],
                (21, pick([name, name + "2"]), PASSWORD),
                (20, pick([PASSWORD, "wrong"]), pick(["short"] * 9 + [PASSWORD])),
                (pick([101, 102, 103]), "hi"),
                (58, pick("ABCD"), pick("01")),
                (130, self.random.randrange(-100, 2000)),
                (128, "highlands", pick("AB")),
                (215, pick(TYPES), "highlands", pick("AB"), pick("224"), pick("124"), 1, "double"),
                *[(53, "easy"), (54, pick("123")), (52, pick(["", 0])), (229, "00"), (122,)],
                *[(134, "+health"), (135, "health"), (60, "dual"), (240, "random"), (133, 500)],
                (55, pick(["join", "join", "leave", "computer"])),
                (95, pick([name, "Bolt (CPU)"])),
            ]
        )

    def odd_request(self, client):
        code, *fields = self.some_request()
        fields = [
            self.random.choice([field, *self.random.sample(ODD_FIELDS, 1)]) for field in fields
        ]
        code = self.random.choice([code, code, self.random.randrange(256)])
        client.send(code, *fields[: self.random.randrange(9)])

    def wait(self, client):
        if self.random.random() < 0.3:
            name = self.random.choice(NAMES)
            self.world.peer().exchange(f"\n{name}\x03{PASSWORD}\0".encode())
        self.world.advance(self.random.choice([0.1, 1, 1, 5, 25]))

    def stall(self, client):
        worker = self.random.choice([self.world.store, self.world.hasher])
        self.random.choice([worker.hold, worker.release, worker.release])()


class RandomUseTests(LobbyTestCase):
    def assert_sound(self, lobby):
        for room in lobby.rooms:
            self.assertIn(room.owner, room.people)
            self.assertLessEqual(max(room.team_sizes().values()), room.settings.team_size)
            self.assertEqual(sum(room.team_sizes().values()), len(room.members))
            for member in room.people + room.spectators:
                self.assertIs(lobby.rooms.seat_of(member.account_id), member)
                if member.player is None:
                    self.assertIsNotNone(room.match)
                else:
                    self.assertEqual(member.login, member.player.login)
                    self.assertIs(lobby.online[member.player.account.key], member.player)

    def assert_empties(self, world):
        world.hasher.release()
        world.store.release()
        world.advance(2000)
        lobby = world.lobby
        self.assertEqual((lobby.online, lobby.switchboard.connections), ({}, {}))
        self.assertEqual(list(lobby.rooms), [])
        self.assertEqual([n for n in range(100) if lobby.rooms.seat_of(n)], [])
        self.assertEqual((world.clock.getDelayedCalls(), world.log), ([], []))

    def test_requests(self):
        """Any requests, in any state and at any speed of the store, are each ended once."""
        heard = Counter()
        for seed in range(25):
            world = World(self, "battle.pace=0.1", "linbound.idle_timeout=40", seed=seed)
            crowd = Crowd(world, Random(seed))
            for _ in range(400):
                crowd.step()
                self.assert_sound(world.lobby)
            self.assert_empties(world)
            heard.update(each.code for client in crowd.everyone for each in client.heard)
        self.assertEqual(heard[1], 0)
        self.assertLessEqual({3, 4, 6, 7, 52, 54, 95, 101, 120, 128, 145, 150, 215}, set(heard))

    def test_bytes(self):
        """Random bytes and damaged datagrams are each answered, acked or counted as a drop."""
        for seed in range(10):
            world, random = World(self, seed=seed), Random(seed)
            crowd = Crowd(world, random)
            for _ in range(400):
                index = random.randrange(len(crowd.clients))
                if crowd.clients[index].closed:
                    crowd.clients[index] = crowd.reconnect()
                client = crowd.clients[index]
                request = message(client.acked + 1, *crowd.some_request(), response=client.prompt)
                whole = [hello(), b"\nann\x03pw\0", *[datagram(client.token, request)] * 6]
                data = damage(random.choice(whole), random)
                before = world.drops.totals.total(), len(client.peer.received), client.acked
                client.raw(data)
                world.advance(0.05)
                if before == (world.drops.totals.total(), len(client.peer.received), client.acked):
                    self.assertEqual(decode_datagram(data)[3], [], data)
            self.assert_empties(world)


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
