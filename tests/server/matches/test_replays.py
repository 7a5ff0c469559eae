"""Storing and fetching replays."""

from base64 import b64decode
from random import Random

from twisted.internet.defer import Deferred

from linbound.client import Replay
from linbound.store import replays
from linbound.store.authority import HOST
from linbound.store.errors import StoreError
from linbound.wire import replay as layout
from linbound.wire.codes import Code, Status
from linbound.wire.community_events import Role
from linbound.wire.event import decode_event
from linbound.wire.match_events import MobileState, Shot
from tests.server.support import ServerTestCase
from tests.support.world import messages_in


def joined(answer):
    return b64decode("".join(row.fields[1] for row in answer.only(Code.REPLAY)))


class ReplayTests(ServerTestCase):
    overrides = ("battle.pace=0",)

    def forfeit(self, *names):
        """Have the second player leave a match, and return the first and the match's ID."""
        winner, loser = self.world.guests(*names)
        self.world.match(winner, loser)
        loser.do(Code.LEAVE_ROOM)
        return winner, winner.heard.only(Code.MATCH)[0].fields[1]

    def test_what_a_spectator_saw(self):
        """A replay is the seats and then a spectator's messages, timed, without chat or items."""
        ann, bob, eve = self.world.guests("ann", "bob", "eve")
        eve.do(Code.SPECTATE, self.world.room(ann, bob))
        ann.do(Code.LOADOUT, "+dual")
        bob.do(Code.SEAT, "B", 1)
        eve.take()
        ann.do(Code.MATCH, "start")
        self.world.advance(2.5)
        ann.do(Code.TEAM_CHAT, "secret")
        bob.do(Code.CHAT, "", "secret", to="ann")
        random = Random(1)
        while not eve.heard.only(Code.RESULTS):
            player = ann if eve.heard.only(Code.TURN)[-1].fields[0] == "ann" else bob
            player.do(
                Code.SHOT, random.randrange(400), random.randrange(60, 120), response=player.prompt
            )
            self.world.advance(0.1)
        seen = [decode_event(each) for each in eve.take() if each.code != Code.SEAT]
        replay = Replay.from_packed(joined(ann.request(Code.REPLAY, seen[0].match_id)))
        self.assertEqual([moment.event for moment in replay.moments[3:]], seen)
        self.assertEqual(replay.match.teams, {"ann": "A", "bob": "B"})
        self.assertEqual(next(t for t, event in replay.moments if isinstance(event, Shot)), 2500)
        self.assertEqual({each.items for each in seen if isinstance(each, MobileState)}, {()})

    def test_so_far(self):
        """Those in the room can fetch a match that is still being played; others cannot."""
        player, _ = self.duel()
        player.do(Code.SHOT, 0, 90, response=player.prompt)
        match_id, eve = player.heard.only(Code.MATCH)[0].fields[1], self.world.guest("eve")
        self.assert_refused(eve.request(Code.REPLAY, match_id), Status.NOT_FOUND)
        eve.do(Code.SPECTATE, 1)
        events = [each.event for each in layout.unpack(joined(eve.request(Code.REPLAY, match_id)))]
        self.assertIn(Shot(player.login, 0, 90, 1), events)

    def test_unknown(self):
        """An ID that is nobody's gets 4."""
        ann = self.world.guest("ann")
        for match_id in "00", "", "'; --", "\0":
            self.assert_refused(ann.request(Code.REPLAY, match_id), Status.NOT_FOUND)

    def test_one_transaction(self):
        """If the replay cannot be stored neither is the result, and both are retried."""

        def fail(*arguments):
            raise StoreError("disk full")

        patch = self.patch(replays, "save", fail)
        ann, match_id = self.forfeit("ann", "bob")
        self.assertEqual(self.world.account("ann").games, 0)
        patch.restore()
        self.world.advance(3)
        ann.do(Code.LEAVE_ROOM)
        self.assertEqual(
            (self.world.account("ann").games, ann.request(Code.REPLAY, match_id).code),
            (1, Status.DONE),
        )

    def test_count_limit(self):
        """Past the limit, the oldest replay makes way."""
        self.rebuild("battle.max_replays=2")
        played = [self.forfeit(f"a{index}", f"b{index}") for index in range(3)]
        self.assertEqual(
            [who.request(Code.REPLAY, match_id).code for who, match_id in played],
            [Status.NOT_FOUND, Status.DONE, Status.DONE],
        )

    def test_age_limit(self):
        """A purge deletes only the replays that are older than the limit."""
        old = self.forfeit("ann", "bob")
        self.world.wall_offset = 3 * 86400
        new = self.forfeit("cat", "dan")
        self.world.database.transact(replays.purge_expired, self.world.wall_time(), 2)
        self.assertEqual(
            [who.request(Code.REPLAY, match_id).code for who, match_id in (old, new)],
            [Status.NOT_FOUND, Status.DONE],
        )

    def test_off(self):
        """With replays off, only the result is stored."""
        self.rebuild("battle.replays=no")
        ann, match_id = self.forfeit("ann", "bob")
        self.assertEqual(
            (self.world.account("ann").wins, ann.request(Code.REPLAY, match_id).code),
            (1, Status.NOT_FOUND),
        )

    def test_too_long(self):
        """A match that outgrows its log is recorded without a replay."""
        self.patch(layout, "_BATCH_BYTES", 100)
        self.patch(layout, "MAX_PACKED_BYTES", 100)
        ann, match_id = self.forfeit("ann", "bob")
        self.assertEqual(
            (self.world.account("ann").wins, ann.request(Code.REPLAY, match_id).code),
            (1, Status.NOT_FOUND),
        )

    def test_streams_under_the_window(self):
        """A long replay goes out as acks free the window."""
        self.rebuild("battle.replays=no")
        ann, match_id = self.forfeit("ann", "bob")
        log = Random(1).randbytes(200_000)
        self.world.database.transact(replays.save, match_id, log, 0, 10)
        ann.acking = False
        ann.send(Code.REPLAY, match_id)
        self.assertLess(len(joined(messages_in(*ann.peer.received))), 32 * 1024)
        ann.acking = True
        ann.post()
        self.assertEqual(joined(ann.take()), log)


class PrivacyTests(ServerTestCase):
    """Ann has beaten bob in a room with a password, and before that in one without."""

    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.eve = self.world.guests("ann", "bob", "eve")
        self.open, self.private = self.forfeit(""), self.forfeit("sesame")

    def forfeit(self, password):
        [number] = self.ann.do(Code.CREATE_ROOM, "room", password).fields
        self.bob.do(Code.JOIN_ROOM, number, password)
        self.bob.do(Code.SEAT, "B", 1)
        match_id = self.ann.do(Code.MATCH, "start").only(Code.MATCH)[0].fields[1]
        self.bob.do(Code.LEAVE_ROOM)
        self.ann.do(Code.LEAVE_ROOM)
        return match_id

    def ids_shown_to(self, client):
        return [row.fields[0] for row in client.do(Code.HISTORY, "ann").only(Code.HISTORY)]

    def test_stranger(self):
        """A stranger sees the result in a history, but nothing that opens the replay."""
        self.assertEqual(self.ids_shown_to(self.eve), ["", self.open])
        self.assert_refused(self.eve.request(Code.REPLAY, ""), Status.NOT_FOUND)
        self.assertNotIn(self.private, " ".join(self.eve.heard.lines))

    def test_later_opponent(self):
        """Having played the same person in another private match opens only that one."""
        self.bob, bob = self.eve, self.bob
        later = self.forfeit("sesame")
        self.assertEqual(self.ids_shown_to(self.eve), [later, "", self.open])
        self.assertEqual(self.ids_shown_to(bob), ["", self.private, self.open])

    def test_players(self):
        """Its players, even one who left, find the ID in each other's history."""
        for client in self.ann, self.bob:
            self.assertEqual(self.ids_shown_to(client), [self.private, self.open])

    def test_moderator(self):
        """A moderator finds the ID, until the role is taken away."""
        mod = self.world.player("mod")
        for role, shown in (Role.MODERATOR, self.private), (Role.PLAYER, ""):
            Deferred.fromCoroutine(self.world.server.moderation.grant(HOST, "mod", role))
            self.world.settle()
            self.assertEqual(self.ids_shown_to(mod), [shown, self.open])

    def test_link(self):
        """Whoever is given the ID can fetch the replay."""
        replay = Replay.from_packed(joined(self.eve.do(Code.REPLAY, self.private)))
        self.assertEqual(replay.match.teams, {"ann": "A", "bob": "B"})
