"""Rooms, spectating, quick matches and replays through the library, on real sockets."""

from random import Random

from twisted.trial.unittest import TestCase

from linbound.battle.terms import RoomType
from linbound.client import Refusal, play_match
from linbound.wire.lobby_events import ComputerOffer, Kicked
from linbound.wire.match_events import ItemInfo, MobileInfo, Shot
from tests.support.daemons import connect_client, start_daemon


def public_state(match):
    """All of a match but the times, which differ for a late arrival."""
    craters = [(each.x, each.y, each.radius) for each in match.craters]
    return {**vars(match), "craters": craters, "order": None, "turn": None, "_joiner": None}


class RoomTests(TestCase):
    async def guests(self, *names):
        daemon = start_daemon(
            self, "battle.computer_offer_seconds=0.1", "limits.messages_per_second=5000"
        )
        return [await connect_client(self, daemon.linbound.listeners.port, name) for name in names]

    async def test_every_room_type(self):
        """In each type the computer player ends a match, and spectator and replay agree."""
        ann, eve = await self.guests("ann", "eve")
        room = await ann.create_room("room")
        await ann.add_computer("easy")
        for kind, mobile in zip(RoomType, ["duck", "rock", "random", "tank"], strict=True):
            await ann.configure_room(type=kind, sudden_death_turn=4)
            await ann.choose_mobile(mobile, "random")
            match = await ann.start_match()
            await ann.wait_for_turn()
            await ann.skip()
            await ann.wait_for_turn()
            await eve.spectate(room.number)
            watched = eve.match
            results = await play_match(ann, Random(1))
            await eve.until(lambda watched=watched: watched.results)
            await eve.leave_room()
            replay = await eve.fetch_replay(match.id)
            for moment in replay.moments:
                replay.match.apply(moment.event)
            self.assertEqual(public_state(replay.match), public_state(watched))
            self.assertEqual((watched.results, watched.positions), (results, match.positions))
            self.assertIn("ann", [e.sender for _, e in replay.moments if isinstance(e, Shot)])

    async def test_equipment(self):
        """The lists name what can be chosen, and the room's view follows the choices."""
        ann, bob = await self.guests("ann", "bob")
        rows = await ann.arsenal()
        mobiles = [row.mobile for row in rows if isinstance(row, MobileInfo)]
        items = [row.item for row in rows if isinstance(row, ItemInfo)]
        room = await ann.create_room("room")
        await ann.configure_room(map=(await ann.list_maps())[-1].name)
        await ann.choose_mobile(mobiles[-1])
        await ann.allow_items(*items[:2])
        await ann.carry(items[0])
        await ann.carry(items[1], items[1])
        seen = await bob.join_room(room.number)
        await bob.take_seat("A")
        await bob.until(lambda: seen.loadouts)
        self.assertEqual(seen.loadouts, {"ann": (items[1], items[1])})
        await bob.take_seat("B")
        self.assertEqual((seen.loadouts, seen.allowed_items), ({}, tuple(items[:2])))
        self.assertEqual(seen.seats["ann"].mobile, mobiles[-1])

    async def test_kicked(self):
        """A kicked client is out of its room, and is refused there."""
        ann, bob = await self.guests("ann", "bob")
        room = await ann.create_room("room")
        await bob.join_room(room.number)
        await ann.kick("bob")
        await bob.next_event(Kicked)
        self.assertIsNone(bob.room)
        with self.assertRaises(Refusal):
            await bob.spectate(room.number)

    async def test_room_list(self):
        """A watched page follows the rooms, without putting the client in one."""
        ann, eve = await self.guests("ann", "eve")
        page = await eve.watch_rooms()
        room = await ann.create_room("attic")
        await eve.until(lambda: page.rooms)
        self.assertEqual(vars(page.rooms[0]), vars(await eve.room_info(room.number)))
        await eve.stop_watching_rooms()
        self.assertEqual((eve.room, eve.room_list), (None, None))

    async def test_quick_match(self):
        """The queue leads to an offer, which starts a match, or to another player."""
        ann, bob, cat = await self.guests("ann", "bob", "cat")
        await ann.join_queue()
        offer = await ann.next_event(ComputerOffer)
        match = await ann.play_computer(offer.strength)
        self.assertEqual(match.teams, {"ann": "A", "Bolt (CPU)": "B"})
        await bob.join_queue()
        await bob.leave_queue()
        for client in cat, bob:
            await client.join_queue()
        self.assertEqual((await cat.wait_for_match()).teams, {"cat": "A", "bob": "B"})
