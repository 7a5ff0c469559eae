"""Whatever players, referees and the machine do at random, a tournament comes to a sound end."""

from random import Random

from linbound.store.errors import StoreError
from linbound.wire.codes import Code
from linbound.wire.requests import rooms
from linbound.wire.requests import tournaments as requests
from tests.server.tournaments.support import NO_SHOW, ClubTestCase

SEEDS = range(4)
NAMES = ["ann", "bob", "cat", "dan", "eve"]


class MishapTests(ClubTestCase):
    def post(self, client, request):
        client.send(request.code, request.content())

    def player_acts(self, name, verb="win"):
        for team in "AB":
            self.post(self.players[name], rooms.TakeSeat(team, 1))
        self.players[name].send(Code.ACT, verb)

    def mishap(self, random):
        name, world = random.choice(NAMES), self.world
        client, room = self.players[name], random.choice([*world.server.rooms, None])
        match random.randrange(14):
            case 0:
                self.post(client, random.choice([rooms.LeaveRoom(), requests.JoinPairing()]))
            case 1:
                watching = rooms.Spectate(room.number if room else 1, "", "*")
                self.post(client, random.choice([watching, rooms.CreateRoom("den")]))
            case 2:
                result = random.choice([("win", name), ("again", ""), ("draw", "")])
                order = requests.SetResult(self.number, random.randint(1, 7), *result, 1)
                self.post(self.referee, order)
            case 3:
                kind = random.choice([requests.Withdraw, *[requests.EnterTournament] * 3])
                self.post(self.referee, kind(self.number, name))
            case 4:
                self.kill(random.choice([0, 500]))
            case 5:
                world.store.release() if world.store.held else world.store.hold()
            case 6:
                world.store.release()
                world.store.error = StoreError("down")
                self.player_acts(name)
                world.advance(3)
                world.store.error = None
            case 7:
                world.advance(random.choice([1, 11, NO_SHOW / 2]))
            case _:
                self.player_acts(name, random.choice(["win", "win", "draw"]))

    def test_it_ends_and_leaves_nothing_behind(self):
        for seed in SEEDS:
            random = Random(seed)
            self.setUp()
            self.begin(" ".join(NAMES), ["knockout", "round-robin"][seed % 2])
            for _ in range(60):
                self.mishap(random)
            self.world.store.release()
            for _ in range(30):
                if self.show().info.stage == "running":
                    for name in NAMES:
                        self.player_acts(name)
                    self.world.advance(11)
            info, _, pairings = self.show()
            self.assertEqual(info.stage, "finished", f"seed {seed}")
            self.assertEqual({each.state for each in pairings.values()}, {"decided"})
            self.world.advance(12)
            self.assertEqual([each for each in self.world.server.rooms if each.reserved], [])
