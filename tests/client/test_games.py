"""Games other than the artillery game, from Python, against a real daemon."""

from random import Random

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import SynchronousTestCase

from benchmarks.trials.routes import WebRoute, open_client
from linbound.client import Carrier, MatchView, Refusal, RoomView, Status, play_match
from linbound.game.match import TOO_LATE
from linbound.game.table import MAX_VIEW_BYTES, to_json
from linbound.server import service
from linbound.wire.game_events import GameInvitation, GameSettings, View, split_view
from linbound.wire.lobby_events import Owner, Presence, RoomSettings, Seat
from tests.client import test_client
from tests.support.daemons import connect_client, start_daemon
from tests.support.games import Diary, Nim, Race

LARGEST = "é" * ((MAX_VIEW_BYTES - 100) // 2)


class Large(Nim):
    def visible(self, state):
        return {"pile": state["pile"], "ballast": LARGEST}

    def private(self, state, player):
        return [state["pile"], LARGEST]

    def describe(self, visible):
        return LARGEST


class Broken(Nim):
    def visible(self, state):
        raise KeyError("pile")


GAMES = {"nim": Nim(), "diary": Diary(), "race": Race(), "large": Large(), "broken": Broken()}


class GameTests(test_client.ClientTestCase):
    def serve(self, *overrides):
        self.patch(service, "installed_games", lambda: GAMES)
        self.daemon = start_daemon(self, *overrides)
        self.port = self.daemon.linbound.listeners.port

    async def begin(self, game, owner, other):
        room = await owner.create_room("den", game=game)
        await other.join_room(room.number)
        await other.take_seat()
        waiting = Deferred.fromCoroutine(other.wait_for_match())
        return await owner.start_match(), await waiting

    async def test_late_move(self):
        """A move that is held up on its way is refused in the player's next turn."""
        self.serve()
        ann, bob = [await connect_client(self, self.port, name) for name in ("ann", "bob")]
        await self.begin("nim", ann, bob)
        await ann.wait_for_turn()
        released = Deferred()

        async def hold(request):
            delay.restore()
            await released
            return await ann.send(request)

        delay = self.patch(ann, "send", hold)
        late = Deferred.fromCoroutine(ann.act("take", count=2))
        await ann.act("take", count=1)
        await bob.act("take", count=1)
        released.callback(None)
        self.assertEqual((await self.assertFailure(late, Refusal)).sentence, TOO_LATE)

    async def test_room_to_record(self):
        """A match is arranged, played, watched and recorded under its own game."""
        ann, bob, cat = await self.guests("ann", "bob", "cat")
        nim = {game.id: game for game in await ann.list_games()}["nim"]
        self.assertEqual((nim.title, nim.seats), ("Nim", range(2, 4)))
        room = await ann.create_room("den", game="nim")
        self.assertEqual((room.game, room.verbs, room.can_start), ("nim", Nim.verbs, False))
        await ann.set_option("pile", 1)
        self.assertEqual((room.option_choices, room.options), (Nim.options, {"pile": "1"}))
        self.assertEqual([len(await bob.list_rooms(game=x)) for x in ("linbound", "nim")], [0, 1])
        await ann.invite("bob")
        await bob.join_room((await bob.next_event(GameInvitation)).room)
        await bob.take_seat()
        await ann.until(lambda: room.can_start)
        match = await ann.start_match()
        await cat.spectate(room.number)
        self.assertEqual((cat.match.text, cat.match.moves, cat.match.player), ("o", [], None))
        self.assertEqual((match.players[match.player], match.waiting), ("ann", [match.player]))
        self.assertEqual(match.moves, [{"verb": "take", "arguments": {"count": "1"}}])
        await self.assert_refused(Status.INVALID, bob.act("take", count=1))
        await self.assert_refused(Status.INVALID, ann.terrain())
        watching = Deferred.fromCoroutine(cat.wait_for_view())
        await ann.act("take", count=1)
        self.assertEqual((match.visible["pile"], match.places[match.player]), (0, 1))
        await watching
        self.assertEqual((await ann.wait_for_turn(), await cat.wait_for_view()), (False, False))
        self.assertEqual([row.login for row in match.results.players if row.won], ["ann"])
        self.assertEqual([len(await ann.history(game=x)) for x in ("linbound", "nim")], [0, 1])
        self.assertEqual((replay := await ann.fetch_replay(match.id)).room.game, "nim")
        for moment in replay.moments:
            replay.match.apply(moment.event)
        self.assertEqual(replay.match.visible, match.visible)

    async def test_largest_views(self):
        """Views at the limit arrive whole on every carrier, with the private part to match."""
        self.serve("web.enabled=yes")
        tls_port = self.daemon.linbound.listeners.tls_port
        clients = [
            await connect_client(self, self.port, carrier=carrier, tls_port=tls_port)
            for carrier in ("plain", "dtls", "tls")
        ]
        route = WebRoute("127.0.0.1", self.daemon.getServiceNamed("web").port, Carrier.PLAIN)
        clients.append(browser := await open_client(reactor, route))
        self.addCleanup(lambda: browser.drop() or browser.connection.link.lost)
        for number, client in enumerate(clients):
            await client.log_in_as_guest(f"player{number}")

        async def play(client):
            while await client.wait_for_turn():
                match = client.match
                self.assertEqual(match.private, [match.visible["pile"], LARGEST])
                self.assertEqual((match.visible["ballast"], match.text), (LARGEST, LARGEST))
                await client.act("take", count=1)
            return client.match.visible["pile"]

        for pair in clients[:2], clients[2:]:
            await self.begin("large", *pair)
        playing = [Deferred.fromCoroutine(play(client)) for client in clients]
        self.assertEqual(await gatherResults(playing, consumeErrors=True), [0] * 4)

    async def test_queue_and_computer(self):
        """Quick match and the computer take a game, and `play_match` can play it."""
        ann, bob, cat = await self.guests("ann", "bob", "cat")
        await ann.join_queue(game="nim")
        await bob.join_queue(game="nim")
        await cat.play_computer("easy", game="nim")
        playing = [Deferred.fromCoroutine(play_match(x, Random(1))) for x in (ann, bob, cat)]
        for results in await gatherResults(playing, consumeErrors=True):
            self.assertEqual(sorted(row.won for row in results.players), [False, True])

    async def test_open_game(self):
        """One may join a game under way, and comes back to the same secrets."""
        ann, bob = await self.guests("ann", "bob")
        room = await ann.create_room("den", game="diary")
        self.assertTrue(room.can_start)
        await ann.start_match()
        await bob.join_room(room.number)
        await bob.act("write", text='a "verb"')
        self.assertEqual(bob.match.private[1:], ['a "verb"'])
        again = await connect_client(self, self.port)
        await again.log_in_by_ticket("bob", bob.ticket)
        self.assertEqual(again.match.private, bob.match.private)

    async def test_steer(self):
        """Input whose datagram is lost is repeated, and real-time views do not fill the queue."""
        ann, bob = await self.guests("ann", "bob")
        match, _ = await self.begin("race", ann, bob)
        losing = self.patch(ann.connection.link, "send", lambda datagram: None)
        ann.steer("run", speed=2)
        losing.restore()
        await ann.until(lambda: match.visible["speeds"][match.player] == 2)
        for _ in range(100):
            ann.steer("run", speed=1)
        await ann.until(lambda: match.visible["speeds"][match.player] == 1)
        self.assertTrue(await ann.wait_for_view())
        await ann.log_out()
        views = [event async for event in ann if isinstance(event, View)]
        self.assertEqual([view.part for view in views], ["rules", "private", "public"])

    async def test_called_off_at_once(self):
        """A match that fails before its first view leaves nobody waiting."""
        ann, bob = await self.guests("ann", "bob")
        with self.assertRaises(Refusal) as caught:
            await self.begin("broken", ann, bob)
        self.assertEqual(caught.exception.status, Status.SERVER_FAULT)
        await bob.until(lambda: bob.match and bob.match.results)
        self.assertEqual(bob.match.results.players, ())
        self.flushLoggedErrors()


class ViewTests(SynchronousTestCase):
    def test_private_waits(self):
        """Moves never show beside an older board."""
        match = MatchView("id", "", GameSettings("nim", 2, 2, "{}"), {})
        public = {"visible": 7, "text": "", "players": [], "waiting": [], "seconds": None}
        private = {"player": "a", "private": "ace", "moves": []}
        seen = []
        for part, number in ("public", 1), ("private", 2), ("public", 3), ("public", 2):
            (piece,) = split_view(part, number, to_json(private if part == "private" else public))
            match.apply(piece)
            seen.append((match.number, match.private))
        self.assertEqual(seen, [(1, None), (1, None), (3, "ace"), (3, "ace")])

    def test_can_start(self):
        """A player who is away holds up the start, and one who is gone does not count."""
        room = RoomView(1)
        room.apply(RoomSettings("solo", "hills", "A", 2, 4, 40, "double"))
        for login, team in ("ann", "A"), ("bob", "B"), ("cat", "B"):
            room.apply(Seat(login, team, login == "bob", "tank", "tank", ""))
        room.apply(Owner("ann"))
        for presence, can_start in (
            (Presence("cat", False), False),
            (Presence("cat", False, gone=True), True),
            (Presence("bob", False), False),
            (Presence("bob", True), True),
            (Presence("cat", True), False),
        ):
            room.apply(presence)
            self.assertEqual(room.can_start, can_start, presence)
