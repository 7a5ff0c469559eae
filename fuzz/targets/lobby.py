"""A whole server: requests of those logged in, raw datagrams, the control socket and the bus."""

import json
from contextlib import contextmanager

from twisted.internet.defer import Deferred
from twisted.internet.testing import StringTransport

from fuzz.target import NEXT, target
from linbound.ops.admin.commands import Commands
from linbound.ops.admin.sessions import Sessions
from linbound.ops.cluster import messages
from linbound.ops.cluster.bus import Bus
from linbound.ops.cluster.router import ClusterRouter
from linbound.ops.cluster.worlds import ClusterWorlds
from linbound.server.moderation.moderation import parse_block
from linbound.server.sessions.logins import Whereabouts
from linbound.server.social import changes
from linbound.store.accounts import Sanction
from linbound.store.authority import HOST
from linbound.store.standing import Guild
from linbound.wire.codes import Code, Status
from linbound.wire.community_events import Measure, Place, Relation, Role
from linbound.wire.lobby_events import Chat
from tests.simulation import invariants
from tests.support.scope import Scope
from tests.support.world import PASSWORD, World, datagram, hello, message

_MOST_STEPS = 200


@contextmanager
def _lobby():
    """With ann, an admin, and the guests bob and cat. Afterwards it must be sound, and empty."""
    with Scope() as scope:
        world = World(scope, "battle.pace=0.1", "battle.turn_seconds=5", "linbound.idle_timeout=30")
        clients = [world.player("ann"), *world.guests("bob", "cat")]
        Deferred.fromCoroutine(world.server.moderation.grant(HOST, "ann", Role.ADMIN))
        yield world, clients
        world.store.release()
        world.settle()
        invariants.check_seats(world.server)
        invariants.check_gold(world)
        assert not any(client.heard.only(Status.SERVER_FAULT) for client in clients)
        for client in clients:
            client.peer.client = None  # It would answer pings for ever.
        world.advance(3600)
        invariants.check_empty(world)


@target(
    "a50 room\nb49 1\nc54 1\na134 +dual\na215 duo|highlands|A|2|1|3|double\nb58 B|1\na115 start\n"
    "a135 dual\nb130 400\na122\na120 300|45|1\nw\nb120 300|135|2\nw\na121\nrb\nb51\na226\na229 0",
    "a90 bob\nb90 ann\na92\nb93 cat|1\na70 Owls\na71 bob\nb72 Owls\nb74\na76 bob\nb75 ann\nb73\n"
    "b100 |hi\nc103 hi\nb50 den|secret\nb56 cat\nc49 1\nc102 hi\nb59 cat\nc95 bob\nc255\nrc",
    "b94 cat|rude\na165 0|1\na166 1|seen\na99 account|cat|60|rude\na160 address|10.1.0.4|9|rude\n"
    "a162\na161 mute|account|cat\na163 account|bob|bye\na164\na167 account|bob\na168 60\na118 hi\n"
    f"a170\na171 0|b\na172 export|bob\na172 add-user|dan|{PASSWORD}\na222 dan|admin\n"
    "a172 delete|cat",
    f"h\nb21 Éva|{PASSWORD}\nrb\nh\na20 {PASSWORD}|another one\na81 paper_hat|day\na80 paper_hat\n"
    "a230 paper_hat|1\na82\na225 cat\na227 points|0\na228\na220 cat\na52 0\nc55 join\na55 join\nw",
)
def requests(data):
    """A step a line: `a50 room|password` is ann's request 50. `rb` reconnects bob, `w` waits, and
    `h` holds or releases the store."""
    with _lobby() as (world, clients):
        for line in data.split(b"\n")[:_MOST_STEPS]:
            head, _, content = line.partition(b" ")
            if head == b"w":
                world.advance(2)
            elif head == b"h":
                (world.store.release if world.store.held else world.store.hold)()
            elif head in (b"ra", b"rb", b"rc"):
                earlier = clients[b"abc".index(head[1])]
                earlier.peer.client = None
                client = clients[b"abc".index(head[1])] = world.return_of(earlier)
                client.login, client.ticket = earlier.login, earlier.ticket
            elif head[1:4].isdigit() and head[0] in b"abc":
                client, fields = clients[b"abc".index(head[0])], content[:900].split(b"|")
                client.send(int(head[1:4]) % 256, *fields, to=head[4:40], response=client.prompt)


@target(
    [hello(), b"\x7b\0", b"\x08\0", f"\nann\x03{PASSWORD}\0", b"\xff\0"],
    [
        datagram(
            b"T" * 16,
            message(2, Code.CREATE_ROOM, "room"),
            message(3, Code.ROOM_CHAT, "hi"),
            message(0, Code.PING),
            ack=2,
        )
    ],
)
def datagrams(data):
    """Enveloped or bare, from bob's address. Sixteen Ts stand for his token."""
    with _lobby() as (_, (_, bob, _)):
        bob.peer.client = None  # A scripted client would object to what these acks claim.
        for piece in data.split(NEXT)[:_MOST_STEPS]:
            bob.peer.exchange(piece.replace(b"T" * 16, bob.token))


def _command(name, **arguments):
    return json.dumps({"command": name, "arguments": arguments})


@target(
    [_command("status"), _command("who", search="b", room=0), _command("audit", limit=5)],
    [_command("add-user", login="dan", password=PASSWORD), _command("export", login="dan")],
    _command("impose", measure="ban", target="10.1.0.0/24", address=True, seconds=9, reason="x"),
    [_command("report", number=1), _command("invite", seconds=60), _command("announce", text="hi")],
)
def control_socket(data):
    with _lobby() as (world, _):
        server = world.server
        commands = Commands(server.moderation, server.registry, str, server.status)
        sessions = Sessions(world.clock, commands)
        for line in data.split(NEXT)[:_MOST_STEPS]:
            session, transport = sessions.buildProtocol(None), StringTransport()
            session.makeConnection(transport)
            session.dataReceived(line + b"\n")
            world.settle()
            assert transport.disconnecting
            session.connectionLost()


def _posted(*posted):
    return [f"1,2,3 {messages.write(message)}" for message in posted]


_LINE = Chat("bob", "dan", "hi").encode()
_BLOCK = parse_block("10.1.0.0/24")


@target(
    _posted(messages.Told(_LINE, 4), messages.ToldEveryone("Birch", _LINE, 4), messages.Pulse()),
    _posted(
        changes.Enrolled(Guild(1, "Owls")), messages.ToldGuild(1, _LINE, 4), messages.Outdated()
    ),
    _posted(
        changes.Related(4, "dan", Relation.FRIEND),
        messages.Moved(4, "dan", Whereabouts(Place.ROOM, 1, "Birch")),
        messages.Contested(),
        changes.Appointed(Role.ADMIN),
    ),
    _posted(
        changes.Sanctioned(Measure.MUTE, Sanction("loud", 2e9), _BLOCK),
        changes.Unmuted(_BLOCK),
        changes.Sanctioned(Measure.BAN, Sanction("cheating", None), None),
    ),
)
def bus_messages(data):
    """As they come from other worlds. Accounts 1 to 3 are online here."""
    with _lobby() as (world, _):
        bus = Bus(world.store)
        server = world.server
        worlds = ClusterWorlds(bus, world.clock, server.logins, server.manager.end)
        parts = server.logins, server.channels, server.ties, server.chat
        router = ClusterRouter(bus, worlds, world.clock, *parts)
        router.on_change, worlds.on_outdated = server.router.on_change, server.worlds.on_outdated
        bus.on_message = router.receive
        for piece in data.split(NEXT)[:_MOST_STEPS]:
            bus._open(piece)
            world.settle()
