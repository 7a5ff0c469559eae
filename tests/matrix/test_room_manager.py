"""Making rooms on a Synapse that encrypts them by default."""

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from linbound.matrix.events import ENCRYPTION
from linbound.matrix.homeserver import Homeserver, Rejected
from linbound.matrix.room_manager import ALWAYS_ENCRYPTS, RoomManager
from tests.support.synapse import Synapse, eventually
from tests.support.waiting import until


class EncryptionTests(TestCase):
    timeout = 120

    async def make_room(self, encrypted_rooms):
        """Return what the bot answers to `!new`."""
        server = Synapse(encryption_enabled_by_default_for_room_type=encrypted_rooms)
        self.addCleanup(server.stop)
        accounts = [server.account(name) for name in ("Bot", "Ann", "Stranger")]
        clients = [Homeserver(reactor, server.url, each["access_token"]) for each in accounts]
        for client in clients:
            self.addCleanup(client.close)
        self.bot, self.ann, self.stranger = clients
        replies = []
        manager = RoomManager(reactor, self.bot, lambda _, text: replies.append(text), None)
        self.addCleanup(manager.stop)
        manager.make_room("!lobby", accounts[1]["user_id"], "ledger", "Ledger")
        await until(lambda: replies, 60)
        return replies[0]

    async def test_private_rooms(self):
        """Where private rooms are encrypted, the bot's is not, and is private all the same."""
        room = (await self.make_room("invite")).split()[-1]
        await self.ann.join(room)
        self.assertNotIn(ENCRYPTION, [event.type for event in await self.ann.state(room)])
        with self.assertRaises(Rejected):
            await self.stranger.join(room)
        ordinary = await self.ann.create_room({})
        self.assertIn(ENCRYPTION, [event.type for event in await self.ann.state(ordinary)])

    async def test_all_rooms(self):
        """Where there is no way round it, the bot says so, takes its invitation back and leaves."""
        self.assertEqual(await self.make_room("all"), ALWAYS_ENCRYPTS)

        async def has_left():
            return not (await self.bot.request("GET", "joined_rooms"))["joined_rooms"]

        await eventually(has_left)
        self.assertEqual((await self.ann.sync(None, {}, 0)).rooms.invite, {})
