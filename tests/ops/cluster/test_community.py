"""One community across three worlds."""

from redis import Redis
from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThread

from linbound.ops.admin.control import ask
from linbound.server.moderation.moderation import parse_block
from linbound.store.authority import HOST
from linbound.wire.codes import Code, Scope, Status
from linbound.wire.community_events import (
    Contact,
    GuildChange,
    Location,
    Measure,
    Notice,
    OwnRole,
    Renamed,
    Role,
    RoomInvitation,
    World,
)
from linbound.wire.lobby_events import Chat
from tests.ops.cluster.support import ClusterTestCase, befriend, closed, eventually, heard, places
from tests.support.waiting import until
from tests.support.world import logged_in


class CommunityTests(ClusterTestCase):
    async def test_chat(self):
        """Whispers, guild chat and server-wide chat cross worlds, once each, and blocks hold."""
        await self.start_worlds()
        ann, bob, cat = await self.guests()
        lines = {client: [] for client in (bob, cat)}
        for client, texts in lines.items():
            client.listeners.append(lambda e, texts=texts: type(e) is Chat and texts.append(e.text))
        await ann.say("psst é", "BOB")
        await heard(bob, Chat("bob", "ann", "psst é"))
        await self.assert_refused(Status.NOT_FOUND, ann.say("hello?", "nobody"))

        await ann.create_guild("Owls")
        await ann.invite_to_guild("bob")
        await bob.join_guild("Owls")
        await heard(ann, GuildChange("Owls", "bob", "joined"))
        await ann.say_to_guild("hoot")
        self.assertEqual([each.online for each in await ann.guild_members()], [True, True])
        await ann.expel("bob")
        await ann.say_to_guild("secret")

        await cat.block("ann")
        await ann.say("unwanted", "cat")
        await ann.say("to all", Scope.SERVER)
        await heard(bob, Chat("SERVER", "ann", "to all"))
        await bob.say("last", "cat")
        await heard(cat, Chat("cat", "bob", "last"))
        self.assertEqual(lines[bob][:3], ["psst é", "hoot", "to all"])
        self.assertEqual(lines[cat], ["last"])

        number = await bob.report("ann", "rude")
        _, quoted = await self.ash.server.moderation.read_report(HOST, number)
        self.assertEqual([line.text for line in quoted], ["psst é", "hoot", "to all"])

    async def test_room_is_local(self):
        """Chat in a room, or a whisper within a world, asks nothing of the bus."""
        await self.start_worlds()
        ann, bob = await self.connect(self.ash, "ann"), await self.connect(self.ash, "bob")
        await bob.join_room((await ann.create_room("den")).number)
        asked, bus = [], self.ash.cluster.bus
        original = bus.ask
        self.patch(bus, "ask", lambda name, **given: asked.append(name) or original(name, **given))
        for scope in Scope.ROOM, Scope.TEAM, Scope.CHANNEL, "bob":
            await ann.say("hello", scope)
        await ann.leave_room()
        self.assertEqual([name for name in asked if name != "beat"], ["put"])

    async def test_friends(self):
        """Friends follow each other's moves and names, and an invitation opens a far room."""
        await self.start_worlds()
        ann, bob, _ = await self.guests()
        await befriend(ann, bob)
        await heard(ann, Contact("bob", "friend", "lobby", 0, "Birch"))
        await heard(bob, Contact("ann", "friend", "lobby", 0, "Ash"))
        await bob.register("robert", "correct horse battery")
        await heard(ann, Renamed("bob", "robert"))
        await self.assert_refused(Status.NOT_FOUND, ann.say("hello?", "bob"))

        await bob.create_room("same number")
        room = await ann.create_room("den", "sesame")
        await heard(bob, Location("ann", "room", room.number, "Ash"))
        await ann.invite("robert")
        invitation = await bob.next_event(RoomInvitation)
        self.assertEqual(invitation, RoomInvitation("ann", room.number, "den", "Ash"))
        bob = await bob.move_to(invitation.world)
        self.addCleanup(bob.drop)
        await bob.join_room(invitation.room)
        await heard(ann, Location("robert", "room", room.number, ""))
        await until(lambda: not logged_in(self.birch.server) and not len(self.birch.server.rooms))

        later = await self.again(bob, self.cedar)
        await heard(ann, Location("robert", "lobby", 0, "Cedar"))
        self.assertEqual(await closed(bob), "replaced")
        await later.log_out()
        await heard(ann, Location("robert", "offline", 0))
        self.assertEqual(await places(ann), {"robert": ("offline", "")})

    async def test_gone_before_eviction(self):
        """A friend who leaves a second world before the first has let go is shown as offline."""
        await self.start_worlds()
        ann, _, cat = await self.guests()
        dan = await self.connect(self.ash, "dan")
        await befriend(ann, dan)
        bus, gate, refused = self.ash.cluster.bus, Deferred(), []
        ask_bus = bus.ask

        def hold_refusal(answer):
            if answer is None:
                refused.append(answer)
                return gate
            return answer

        def asking(name, **given):
            answer = ask_bus(name, **given)
            return answer.addCallback(hold_refusal) if name == "put" else answer

        self.patch(bus, "ask", asking)
        later = await self.again(dan, self.cedar)
        await until(lambda: refused)
        await later.log_out()
        await cat.say("after the logout", "ann")
        await heard(ann, Chat("ann", "cat", "after the logout"))
        gate.callback(None)
        self.assertEqual(await closed(dan), "replaced")
        await heard(ann, Location("dan", "offline", 0))

    async def test_overtaken_message(self):
        """A friend request that arrives after its acceptance does not undo the friendship."""
        await self.start_worlds()
        ann, bob, _ = await self.guests()
        bus, held = self.birch.cluster.bus, []
        receive, bus.on_message = bus.on_message, lambda *message: held.append(message)
        await ann.add_friend("bob")
        await bob.add_friend("ann")
        await until(lambda: any(accounts for accounts, _ in held))
        bus.on_message = receive
        for message in held:
            receive(*message)
        await heard(bob, Contact("ann", "incoming", "", 0))
        await heard(bob, Contact("ann", "friend", "lobby", 0, "Ash"))
        room = await bob.create_room("den")
        await heard(ann, Location("bob", "room", room.number, "Birch"))

    async def test_moderation(self):
        """What a moderator or the host does on one world takes effect on the others."""
        await self.start_worlds()
        ann, bob, cat = await self.guests()
        await ann.register("ann", "correct horse battery")

        def admin(command, **arguments):
            return deferToThread(ask, self.cedar.state.folder, command, arguments)

        await admin("role", login="ann", role=Role.ADMIN)
        await heard(ann, OwnRole("admin"))
        await admin("announce", text="Tea time")
        await heard(bob, Notice("announcement", "Tea time", 0))

        await ann.mute("bob", None, "loud")
        await bob.next_event(Notice)
        await self.assert_refused(Status.BANNED, bob.say("hello"))
        await ann.unmute("bob")
        await bob.next_event(Notice)
        await bob.say("hello")

        await ann.disconnect_player("bob", "go away")
        self.assertEqual(await closed(bob), "kicked")
        bob = await self.again(bob, self.cedar)
        await ann.ban("bob", None, "cheating")
        self.assertEqual(await closed(bob), "kicked")
        await self.assert_refused(Status.BANNED, self.again(bob, self.birch))

        dan = await self.connect(self.birch, "dan")
        await befriend(cat, dan)
        await ann.delete_account("dan")
        self.assertEqual(await closed(dan), "kicked")
        await heard(cat, Contact("dan", "none", "", 0))
        moderation = self.birch.server.moderation
        await moderation.impose(HOST, Measure.BAN, parse_block("127.0.0.1"), None, "everyone")
        self.assertEqual(await closed(cat), "kicked")

    async def test_world_list(self):
        """Worlds are listed with their load and levels, and one that stops leaves at once."""
        self.start_world("Birch", "linbound.min_level=9", "cluster.host=birch.example.org")
        ash = self.start_world("Ash", "linbound.max_players=4")
        ann, visitor = await self.connect(ash, "ann"), await self.connect(ash)

        async def levels():
            return [(each.name, each.min_level, each.host) for each in await visitor.list_worlds()]

        await eventually(levels, [("Ash", 0, ""), ("Birch", 9, "birch.example.org")])
        tls_port = ash.linbound.listeners.tls_port
        self.assertEqual(
            (await ann.list_worlds())[0], World("Ash", 0, 255, 25, 1, "", ash.port, tls_port, "")
        )
        cedar = self.start_world("Cedar")
        cat = await self.connect(cedar, "cat")
        await befriend(ann, cat)
        await cedar.stopService()
        await heard(ann, Location("cat", "offline", 0))
        await eventually(levels, [("Ash", 0, ""), ("Birch", 9, "birch.example.org")])

    async def test_ticket_code(self):
        """A code gives its ticket back once, on one world, and Valkey never sees either."""
        await self.start_worlds()
        ann = await self.connect(self.ash, "ann")
        for status, fields in [
            (Status.NOT_FOUND, ("Oak", "ann", ann.ticket)),
            (Status.FORBIDDEN, ("Birch", "ann", "wrong")),
        ]:
            await self.assert_refused(status, ann.request(Code.SEND_TICKET, *fields))
        [code] = (await ann.request(Code.SEND_TICKET, "Birch", "ann", ann.ticket)).fields
        with Redis.from_url(self.bus_url) as redis:
            [key] = redis.keys("linbound:pass:*")
            stored, seconds = (key + redis.get(key)).decode(), redis.ttl(key)
        self.assertFalse(code in stored or ann.ticket in stored or seconds < 0)
        birch, cedar = await self.connect(self.birch), await self.connect(self.cedar)
        await self.assert_refused(Status.NOT_FOUND, cedar.request(Code.COLLECT_TICKET, code))
        collected = await birch.request(Code.COLLECT_TICKET, code)
        self.assertEqual(list(collected.fields), ["ann", ann.ticket, "1"])
        await self.assert_refused(Status.NOT_FOUND, birch.request(Code.COLLECT_TICKET, code))
