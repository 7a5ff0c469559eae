"""The client library's community methods, against real daemons."""

from twisted.trial.unittest import TestCase

from linbound.client import Disconnected, Refusal, Status
from linbound.store.authority import HOST
from linbound.wire.community_events import (
    Admission,
    Contact,
    GuildInvitation,
    Location,
    Notice,
    Role,
    RoomInvitation,
)
from linbound.wire.lobby_events import Chat
from tests.support.daemons import connect_client, scratch_folder, start_daemon
from tests.support.world import PASSWORD


class CommunityClientTests(TestCase):
    def start(self, *overrides):
        self.daemon = start_daemon(self, *overrides)
        self.moderation = self.daemon.linbound.server.moderation

    async def client(self, guest=None):
        return await connect_client(self, self.daemon.linbound.listeners.port, guest)

    async def refusal(self, request):
        with self.assertRaises(Refusal) as caught:
            await request
        return caught.exception

    async def admin(self, code=""):
        boss = await self.client()
        await boss.register("boss", PASSWORD, code)
        await self.moderation.grant(HOST, "boss", Role.ADMIN)
        await boss.log_in("boss", PASSWORD)
        return boss

    async def test_friends(self):
        """Two players become friends, meet in a locked room, and part."""
        self.start()
        ann, bob = await self.client("ann"), await self.client("bob")
        self.assertEqual([await ann.add_friend("bob"), await bob.add_friend("ann")], [False, True])
        room = await ann.create_room("den", "secret")
        self.assertEqual(await bob.next_event(Location), Location("ann", "room", room.number))
        await ann.invite("bob")
        await bob.join_room((await bob.next_event(RoomInvitation)).room)
        await ann.remove_friend("bob")
        await ann.block("bob")
        self.assertEqual(await ann.list_friends(), [Contact("bob", "blocked", "", 0)])
        await ann.unblock("bob")
        self.assertEqual(await ann.list_friends(), [])

    async def test_shorten(self):
        """A longer mute or ban is replaced only with `shorten`."""
        self.start()
        boss, _ = await self.admin(), await self.client("ann")
        for impose in boss.mute, boss.ban:
            await impose("ann", None, "spam")
            self.assertEqual((await self.refusal(impose("ann", 60, "x"))).status, Status.INVALID)
            await impose("ann", 60, "on appeal", shorten=True)
        self.assertEqual(
            [each.until - each.since for each in await boss.list_sanctions()], [60, 60]
        )

    async def test_guild(self):
        """A guild is founded, joined, chatted in, handed over and left."""
        self.start()
        ann, bob = await self.client("ann"), await self.client("bob")
        await ann.create_guild("Owls")
        await ann.invite_to_guild("bob")
        await bob.decline_guild("Owls")
        await ann.invite_to_guild("bob")
        self.assertEqual(await bob.guild_invitations(), [GuildInvitation("Owls", "ann")])
        await bob.join_guild("Owls")
        await bob.say_to_guild("hoot")
        self.assertEqual(await ann.next_event(Chat), Chat("#guild", "bob", "hoot"))
        await ann.hand_guild_over("bob")
        await bob.expel("ann")
        self.assertEqual([each.login for each in await ann.guild_members("Owls")], ["bob"])
        await bob.leave_guild()
        self.assertEqual(await bob.guild_members(), [])

    async def test_operating(self):
        """An admin sees who is online, exports an account and starts a drain."""
        self.start()
        boss, ann = await self.admin(), await self.client("ann")
        self.assertEqual([row.login for row in await boss.list_online()], ["boss", "ann"])
        self.assertEqual([row.login for row in await boss.list_online(search="AN")], ["ann"])
        self.assertEqual((await boss.export_account("ann"))["account"]["login"], "ann")
        await ann.play_computer()  # The match keeps the daemon from stopping.
        await boss.drain_server()
        self.assertTrue((await boss.overview()).draining)

    async def test_moderation(self):
        """A report leads to a mute and a ban, which outlast a restart and can be undone."""
        state = f"daemon.state_dir={scratch_folder(self)}"
        self.start(state)
        boss, ann, bob = await self.admin(), await self.client("ann"), await self.client("bob")
        await bob.say("rude words")
        number = await ann.report("bob", "rude")
        self.assertEqual([each.login for each in await boss.list_reports()], ["bob"])
        self.assertEqual([each.text for each in await boss.report_chat(number)], ["rude words"])
        await boss.close_report(number)
        self.assertEqual(len(await boss.shared_addresses("127.0.0.1", address=True)), 2)
        await boss.mute("bob", 600, "rude")
        await boss.ban("bob", None, "very rude")
        kinds = [(await bob.next_event(Notice)).kind for _ in range(2)]
        with self.assertRaises(Disconnected) as caught:
            await bob.next_event(Notice)
        self.assertEqual((kinds, caught.exception.reason), (["muted", "banned"], "kicked"))

        await self.daemon.stopService()
        self.start(state)
        boss, again = await self.client(), await self.client()
        await boss.log_in("boss", PASSWORD)
        self.assertEqual((boss.role, len(await boss.list_sanctions())), ("admin", 2))
        refusal = await self.refusal(again.log_in_by_ticket("bob", bob.ticket))
        self.assertEqual(refusal.sentence, "You are banned for good: very rude")
        await boss.unban("bob")
        await again.log_in_by_ticket("bob", bob.ticket)
        self.assertEqual((await self.refusal(again.say("hi"))).status, Status.BANNED)
        await boss.unmute("bob")
        await again.say("hi")
        await boss.announce("Be kind")
        await boss.disconnect_player("bob", "bedtime")
        actions = [each.action for each in await boss.audit_log()]
        self.assertEqual(actions[:4], ["kick", "announce", "unmute", "unban"])

    async def test_by_invitation(self):
        """The host's code lets in an admin, whose code lets in a moderator."""
        self.start("community.registration=Invitation")
        boss = await self.admin((await self.daemon.linbound.server.registry.make_code(HOST)).secret)
        ann = await self.client()
        self.assertEqual(await ann.admission(), Admission(False, "invitation"))
        await ann.register("ann", PASSWORD, (await boss.make_invitation_code()).secret)
        await ann.log_in("ann", PASSWORD)
        await boss.grant_role("ann", Role.MODERATOR)
        await ann.until(lambda: ann.role == "moderator")
