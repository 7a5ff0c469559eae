"""Three worlds on a real PostgreSQL and a real Redis."""

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import deferLater
from twisted.trial.unittest import TestCase

from linbound.wire.codes import Refusal
from linbound.wire.community_events import Contact
from tests.support.daemons import connect_client, start_daemon
from tests.support.postgres import postgres
from tests.support.valkey import valkey
from tests.support.waiting import until

NAMES = ("Ash", "Birch", "Cedar")


def together(*coroutines):
    return gatherResults(map(Deferred.fromCoroutine, coroutines), consumeErrors=True)


async def outcome(coroutine):
    """What a request returns, or its Refusal."""
    try:
        return await coroutine
    except Refusal as refusal:
        return refusal


async def eventually(ask, wanted, seconds=20):
    """Ask until the answer is the one wanted."""
    deadline = reactor.seconds() + seconds
    while (answer := await ask()) != wanted:
        assert reactor.seconds() < deadline, f"{answer!r} never became {wanted!r}"
        await deferLater(reactor, 0.05)


async def heard(client, event):
    """Wait for an event, discarding those before it."""
    while await client.next_event(type(event)) != event:
        pass


async def closed(client):
    """Wait for the server to end a login, and return the reason."""
    return (await until(lambda: client.ended)).reason


async def places(client):
    return {each.login: (each.place, each.world) for each in await client.list_friends()}


async def befriend(one, other):
    """Make two friends, and wait until both worlds know."""
    accepted = []
    one.listeners.append(lambda e: type(e) is Contact and e.place and accepted.append(e))
    await one.add_friend(other.login)
    await heard(other, Contact(one.login, "incoming", "", 0))
    await other.add_friend(one.login)
    await until(lambda: accepted)


class ClusterTestCase(TestCase):
    timeout = 90

    def setUp(self):
        self.database, self.bus_url = postgres().new_database(), valkey().new_database()
        self.shared = [f"daemon.database={self.database}", f"cluster.url={self.bus_url}"]

    def start_world(self, name, *overrides):
        daemon = start_daemon(self, *self.shared, f"daemon.name={name}", *overrides)
        daemon.port, daemon.server = daemon.linbound.listeners.port, daemon.linbound.server
        return daemon

    async def start_worlds(self, *overrides):
        self.worlds = [self.start_world(name, *overrides) for name in NAMES]
        self.ash, self.birch, self.cedar = self.worlds
        await until(lambda: all(len(w.server.worlds.rows()) == 3 for w in self.worlds))

    def connect(self, world, guest=None):
        return connect_client(self, world.port, guest, carrier="plain")

    def guests(self):
        """Ann on Ash, Bob on Birch and Cat on Cedar."""
        return together(*map(self.connect, self.worlds, ["ann", "bob", "cat"]))

    async def again(self, client, world):
        """Log in to a client's account, by its ticket."""
        other = await self.connect(world)
        await other.log_in_by_ticket(client.login, client.ticket)
        return other

    async def assert_refused(self, status, request):
        self.assertEqual(getattr(await outcome(request), "status", None), status)
