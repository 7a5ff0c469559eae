"""Names and passwords work however a keyboard spells them."""

import shutil

from linbound.client import Refusal
from linbound.wire.lobby_events import Chat
from tests.formats.test_opening import FORMATS
from tests.ops.admin.support import PASSWORD, HostTestCase
from tests.support.daemons import connect_client

SPELLINGS = [("Irmak", "ırmak"), ("Yıldız", "YILDIZ"), ("İlkay", "ilkay"), ("D'Arcy", "d’arcy")]


class TypedTestCase(HostTestCase):
    async def refused(self, cause, request):
        with self.assertRaisesRegex(Refusal, cause):
            await request

    async def assert_whisper_reaches(self, sender, typed, listener):
        await sender.say(f"for {typed}", to=typed)
        self.assertEqual((await listener.next_event(Chat)).text, f"for {typed}")


class SpellingTests(TypedTestCase):
    def setUp(self):
        super().setUp()
        self.start("limits.chats_per_second=100")

    async def test_accounts(self):
        """Each spelling logs in to the one account, and reaches it wherever a name is typed."""
        [owner] = await self.guests("owner")
        room = await owner.create_room("attic")
        for registered, typed in SPELLINGS:
            stranger = await connect_client(self, self.port)
            await stranger.register(registered, PASSWORD)
            await self.refused("taken", stranger.register(typed, PASSWORD))
            await self.refused("taken", stranger.log_in_as_guest(typed))
            client = await self.log_in(typed)
            self.assertEqual(client.login, registered)
            self.assertEqual((await owner.player_info(typed)).login, registered)
            self.assertEqual((await owner.career(typed)).login, registered)
            self.assertEqual((await self.admin("export", typed))["account"]["login"], registered)
            self.assertEqual(
                [each["login"] for each in await self.admin("who", typed)], [registered]
            )
            for spelling in typed, registered:
                await self.assert_whisper_reaches(owner, spelling, client)
            await client.join_room(room.number)
            await owner.kick(typed)
            await client.until(lambda client=client: client.room is None)

    async def test_guessing(self):
        """Another spelling buys no more guesses at a password."""
        await self.daemon.stopService()
        self.start("limits.failed_logins_per_minute=1")
        client = await connect_client(self, self.port)
        await client.register("Irmak", PASSWORD)
        await self.refused("Wrong password", client.log_in("irmak", "first guess"))
        await self.refused("Too many", client.log_in("ırmak", "second guess"))

    async def test_guilds(self):
        [rival] = await self.guests("rival")
        for number, (founded, typed) in enumerate(SPELLINGS):
            [leader] = await self.guests(f"leader{number}")
            await leader.create_guild(founded)
            await self.refused("taken", rival.create_guild(typed))
            self.assertEqual([each.guild for each in await rival.guild_members(typed)], [founded])

    async def test_room_password(self):
        for number, (chosen, typed) in enumerate(
            [("piñata", "pin\u0303ata"), ("u\u0308ber\xa0☀\ufe0f", "über ☀")]
        ):
            owner, visitor = await self.guests(f"owner{number}", f"visitor{number}")
            room = await owner.create_room("attic", chosen)
            await self.refused("Wrong password", visitor.join_room(room.number, "pinata"))
            self.assertEqual((await visitor.join_room(room.number, typed)).number, room.number)


class NamesakeTests(TypedTestCase):
    """The first release let İpek and ipek both register, and Weiß and Weiss."""

    async def setUp(self):
        super().setUp()
        shutil.unpack_archive(FORMATS[0] / "state.zip", self.folder)
        self.start()
        for login in "İpek", "ipek", "Işık":
            await self.admin("reset-password", login, stdin=PASSWORD)
        [self.guest] = await self.guests("visitor")

    async def test_without_a_namesake(self):
        """An older account or guild answers to every spelling too."""
        self.assertEqual((await self.log_in("IŞIK")).login, "Işık")
        self.assertEqual((await self.guest.player_info("inci")).login, "İnci")
        self.assertEqual((await self.guest.guild_members("KIZIL"))[0].guild, "Kızıl")

    async def test_whispers(self):
        """A whisper never goes to the other one, even if that is the only one online."""
        plain = await self.log_in("ipek")
        await self.refused("not online", self.guest.say("secret", to="İpek"))
        dotted = await self.log_in("İPEK")
        await self.assert_whisper_reaches(self.guest, "İpek", dotted)
        await self.assert_whisper_reaches(self.guest, "IPEK", plain)
        self.assertEqual(
            {each["login"] for each in await self.admin("who", "İpek")}, {"İpek", "ipek"}
        )

    async def test_in_one_room(self):
        room = await self.guest.create_room("attic")
        await self.guest.configure_room(team_size=2)
        for login in "İpek", "ipek":
            await (await self.log_in(login)).join_room(room.number)
        await self.guest.kick("İPEK")
        await self.guest.until(lambda: len(self.guest.room.seats) == 2)
        self.assertEqual(set(self.guest.room.seats), {"visitor", "ipek"})

    async def test_name_stays_taken(self):
        """The name of one who is left cannot be had when the other is deleted."""
        await self.admin("delete", "Weiss", "--yes")
        stranger = await connect_client(self, self.port)
        await self.refused("taken", stranger.log_in_as_guest("WEIẞ"))
        self.assertEqual((await self.guest.player_info("weiß")).login, "Weiß")
