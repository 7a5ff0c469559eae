"""A real server and database with simulated time, workers and network, and scripted clients.

    world = World(self, "battle.pace=0")
    ann, bob = world.guests("ann", "bob")
    self.assertEqual(ann.request(Code.SERVER_CHAT, "hi").fields, ["hi"])
    self.assertEqual(bob.take().codes, [Code.SERVER_CHAT])

The same seed and script give the same bytes. Every exchange checks that no datagram is too long
and that each request is ended exactly once.
"""

from collections import deque
from functools import cache
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from argon2 import PasswordHasher
from twisted.internet.defer import Deferred, execute, fail
from twisted.internet.task import Clock
from twisted.logger import formatEvent, globalLogPublisher

from linbound.battle.game import Artillery
from linbound.config import load
from linbound.net.addresses import parse_address
from linbound.net.drops import Drops
from linbound.net.peer import Peer
from linbound.runtime.workers import Overloaded
from linbound.server.assembly import Server
from linbound.server.backend import Backend
from linbound.server.saving.room_store import LocalRoomStore
from linbound.server.sessions import manager
from linbound.server.sessions.trace import Tracer
from linbound.server.shop.catalogue import load_catalogue
from linbound.store import accounts, tickets
from linbound.store.database import FILE_NAME, Database
from linbound.store.identity import passwords
from linbound.store.identity.names import name_key
from linbound.store.journal import Journal
from linbound.wire.codes import DEFAULT_GAME, Code, Status
from linbound.wire.envelope import (
    HEADER,
    ID,
    MAGIC,
    ZERO_TOKEN,
    MalformedDatagram,
    Message,
    decode_datagram,
    encode_payload,
)
from linbound.wire.event import EVENT_TYPES
from linbound.wire.request import REQUESTS

EPOCH = 1_800_000_000.0
PASSWORD = "correct horse"
LONGEST_DATAGRAM = 1160

LISTS = {code for code, request in REQUESTS.items() if request.sends_rows}
NEVER_ANSWERED = {*Status, Code.PONG}
_NAMES = {each: each.name for each in (*Code, *Status)}
_REFUSALS = {*Status} - {Status.DONE}
_CHEAP_HASHER = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


def name_of(code):
    """A code's name in `Code` or `Status`, or else the name of the event that declares it."""
    return (
        _NAMES.get(code)
        or next(each for each in EVENT_TYPES.values() if each.code == code).__name__
    )


def _bytes(value):
    return value if isinstance(value, bytes) else str(value).encode()


def message(message_id, code, *fields, to="", sender="", response=0):
    """Encode one message. Fields may be text, numbers or any bytes."""
    content = b"\x03".join(map(_bytes, fields))
    return ID.pack(message_id) + encode_payload(code, content, _bytes(sender), _bytes(to), response)


def datagram(token, *messages, ack=0, bits=0):
    """Encode a datagram around what `message` returned."""
    return HEADER.pack(MAGIC, token, ack, bits) + b"".join(messages)


def hello(size=200):
    """A hello, padded to this size."""
    padding = size - len(datagram(ZERO_TOKEN, message(0, Code.HELLO, 1, "")))
    return datagram(ZERO_TOKEN, message(0, Code.HELLO, 1, " " * padding))


def messages_in(*datagrams):
    """Decode the messages of these datagrams."""
    return Messages(Message._make(raw) for each in datagrams for raw in decode_datagram(each)[3])


def logged_in(server):
    """Every login, by the key of its name."""
    return {each.account.key: each for each in server.logins}


class Messages(list):
    """Messages from the server, in order."""

    @property
    def codes(self):
        return [each.code for each in self]

    @property
    def lines(self):
        """Each message as its code's name and its fields, such as `SEAT ann|A|0`."""
        return [f"{name_of(each.code)} {'|'.join(each.fields)}".rstrip() for each in self]

    def only(self, *codes):
        return Messages(each for each in self if each.code in codes)


class Answer(Messages):
    """All that came back for a request. `code` and `fields` are of the message that ended it."""

    def __init__(self, messages, end):
        super().__init__(messages)
        self.end, self.code, self.fields = end, end.code, end.fields


class InlineWorker:
    """Works at once, unless it is held, or `error` is set to an exception to fail with."""

    def __init__(self, world, capacity=512):
        self._world = world
        self.capacity = capacity
        self.error = None
        self.held = False
        self.waiting = deque()

    def run(self, function, *args, **kwargs):
        if self.error is not None:
            return fail(self.error)
        if not self.held:
            return execute(function, *args, **kwargs)
        if len(self.waiting) >= self.capacity:
            return fail(Overloaded())
        turn = Deferred()
        self.waiting.append(turn)
        return turn.addCallback(lambda _: function(*args, **kwargs))

    def hold(self):
        """Queue work from now on; past `capacity`, refuse it."""
        self.held = True

    def step(self):
        """Do the oldest piece of queued work."""
        self.waiting.popleft().callback(None)
        self._world.settle()

    def release(self):
        """Do all queued work in order, and work at once from then on."""
        while self.waiting:
            self.step()
        self.held = False


class MemoryPeer(Peer):
    """A path to the server. `received` holds every datagram that the server sent along it."""

    is_read_late = False

    def __init__(self, world, address, port, encrypted):
        super().__init__(address, port)
        self.carrier = "dtls" if encrypted else "udp"
        self.encrypted = encrypted
        self.received = []
        self.client = None
        self._world = world

    def send(self, datagram):
        self.received.append(datagram)
        self._world.in_flight.append((self, datagram))

    def close(self):
        """End the path, as a stream ends when its tab is closed."""
        self.closed, self.client = True, None
        self._world.receiver.peer_closed(self)
        self._world.settle()

    def exchange(self, *datagrams):
        """Send these in one batch, and return the datagrams that came back."""
        before = len(self.received)
        self._world.deliver(self, *datagrams)
        self._world.settle()
        return self.received[before:]


class Client:
    """Speaks the protocol by hand. It repeats nothing, and acks at once while `acking` is true."""

    def __init__(self, world, peer):
        self.world = world
        self.token = ZERO_TOKEN
        self.acking = True
        self.login = self.ticket = None
        self.closed = None  # The reason in the server's 254.
        self.prompt = 0  # The ID of the last "your turn".
        self.pings = 0  # From the server, which are left out of `heard`.
        self.last_id = 0
        self.ack = 0
        self.acked = 0  # By the server.
        self.heard = Messages()
        self.ends = {}
        self._taken = 0
        self._early = {}
        self._open = set()
        self._unanswerable = set()
        self._lists = set()
        self.use(peer)

    def use(self, peer):
        """Send and listen on this path from now on."""
        self.peer, peer.client = peer, self

    def hello(self):
        """Get a token, and return the server's answer."""
        [answer] = self.peer.exchange(hello())
        self.token = decode_datagram(answer)[0]
        return messages_in(answer)[0]

    def raw(self, *datagrams):
        """Send any bytes, and return the datagrams that came back."""
        for each in datagrams:
            self._note_requests(each)
        return self.peer.exchange(*datagrams)

    def post(self, *messages):
        """Send what `message` returned, or a bare ack, and return the datagrams that came back."""
        return self.raw(datagram(self.token, *messages, ack=self.ack if self.acking else 0))

    def send(self, code, *fields, **options):
        """Send a request that may have to wait, and return its ID, a key of `ends`."""
        self.last_id += 1
        self.post(message(self.last_id, code, *fields, **options))
        return self.last_id

    def request(self, code, *fields, **options):
        """Send a request and return its Answer. Anything not yet taken is passed over."""
        self.take()
        request_id = self.send(code, *fields, **options)
        assert request_id in self.ends, f"request {code} was not ended: {self.take().lines}"
        return Answer(self.take(), self.ends[request_id])

    def do(self, code, *fields, **options):
        """Like `request`, for one that must not be refused."""
        answer = self.request(code, *fields, **options)
        assert answer.code not in _REFUSALS, answer.lines
        return answer

    def take(self):
        """The messages that have come since the last `take` or `request`."""
        news, self._taken = Messages(self.heard[self._taken :]), len(self.heard)
        return news

    def receive(self, data):
        token, acked, _, messages = decode_datagram(data)
        if token != self.token:
            return
        self.acked = max(self.acked, acked)
        for each in map(Message._make, messages):
            if not each.id:
                self._hear(each)
            elif each.id > self.ack:
                self._early[each.id] = each
        while self.ack + 1 in self._early:
            self.ack += 1
            self._hear(self._early.pop(self.ack))
        if self.acking and not self.closed and any(each[0] for each in messages):
            self.world.deliver(self.peer, datagram(self.token, ack=self.ack))

    def check_ended(self):
        """Every request that the server has acked, and had time for, must have ended."""
        if self.acking and self.token in self.world.server.manager.connections:
            unended = {each for each in self._open - self._unanswerable if each <= self.acked}
            assert not unended, f"requests {unended} were never ended"

    def _note_requests(self, data):
        try:
            token, _, _, messages = decode_datagram(data)
        except MalformedDatagram:
            return
        for message_id, _, code, *_ in messages:
            if token == self.token and message_id and message_id not in self.ends:
                self._open.add(message_id)
                if code in LISTS:
                    self._lists.add(message_id)
                if code in NEVER_ANSWERED:
                    self._unanswerable.add(message_id)

    def _hear(self, heard):
        if heard.code == Code.PING and heard.id:  # The ack is answer enough.
            self.pings += 1
            return
        if heard.code == Code.CLOSED:
            if self.closed:
                return
            self.closed = heard.fields[1]
        self.heard.append(heard)
        if heard.code == Code.YOUR_TURN and not heard.content:
            self.prompt = heard.id
        elif heard.code == Status.DONE and len(heard.fields) == 2:
            self.login, self.ticket = heard.fields
        if heard.response_id:
            assert heard.response_id in self._open, f"{heard} answers no open request"
            if heard.response_id not in self._lists or heard.code in {*Status, Code.CLOSED}:
                self._open.remove(heard.response_id)
                self.ends[heard.response_id] = heard


class World:
    """One server, with `section.key=value` overrides. It is cleaned up with the test."""

    def __init__(self, test, *overrides, seed=1, games=()):
        self.folder = Path(test.enterContext(TemporaryDirectory()))
        (self.folder / "linbound.ini").touch()
        self.settings = settings = load(self.folder / "linbound.ini", overrides).settings
        (self.folder / FILE_NAME).write_bytes(_empty_database())
        self.database = Database.open(None, self.folder)
        test.addCleanup(self.database.close)

        entropy = Random(f"secrets {seed}")
        test.patch(passwords, "_HASHER", _CHEAP_HASHER)
        test.patch(manager, "token_bytes", entropy.randbytes)
        seeded = SimpleNamespace(token_urlsafe=lambda size: entropy.randbytes(size).hex()[:32])
        test.patch(tickets, "secrets", seeded)
        self._events = []
        globalLogPublisher.addObserver(self._observe)
        test.addCleanup(globalLogPublisher.removeObserver, self._observe)

        self.wall_offset = 0.0
        self._random = Random(seed)
        self.artillery = Artillery(settings.battle)
        self.games = {DEFAULT_GAME: self.artillery, **dict(games)}
        self.transcript = None  # Set it to a list to get (peer, from_client, datagram) tuples.
        self._peers = {}
        self._hosts = count(1)
        self._ports = count(40000)
        self._start()
        test.addCleanup(lambda: self.journal.close())

    def restart(self, down_for=0):
        """Start a new server on the same files. The old one is killed, unless it has shut down."""
        self.wall_offset += self.clock.seconds() + down_for
        self.journal.close()
        self._start()
        self.settle()

    def make_workers(self):
        return InlineWorker(self), InlineWorker(self)

    def make_journal(self):
        return Journal(self.folder)

    def _start(self):
        settings, self.clock, self.in_flight = self.settings, Clock(), deque()
        self.store, self.hasher = self.make_workers()
        self.drops = Drops(self.clock, settings.daemon.trace)
        backend = Backend(self.database, self.store, self.hasher, self.wall_time)
        self.journal = self.make_journal()
        rooms = LocalRoomStore(self.clock, self.journal, InlineWorker(self))
        catalogue = load_catalogue(self.games.values(), settings.shop.catalogue)
        given = rooms, self.games, catalogue, self.drops, self._random
        self.server = Server(settings, self.clock, backend, *given)
        self.receiver = self.server.manager
        if settings.daemon.trace.networks:
            self.receiver = Tracer(self.receiver, settings.daemon.trace, self.clock)

    @property
    def log(self):
        """The lines logged so far."""
        return [formatEvent(event) for event in self._events]

    def change_settings(self, section, **values):
        """Change settings under a running server, which a host could do only by a restart."""
        vars(getattr(self.settings, section)).update(values)

    def wall_time(self):
        return EPOCH + self.wall_offset + self.clock.seconds()

    def account(self, login):
        """An account as the database has it."""
        return self.database.transact(accounts.find, name_key(login), self.wall_time())

    def peer(self, address=None, port=None, encrypted=False):
        """The path from this address and port; by default, from a new host on the LAN."""
        address = parse_address(address) if address else _FIRST_HOST + next(self._hosts)
        path = address, port or next(self._ports), encrypted
        return self._peers.setdefault(path, MemoryPeer(self, *path))

    def connect(self, *path, **options):
        """A client that has said hello from `peer(...)`."""
        client = Client(self, self.peer(*path, **options))
        client.hello()
        return client

    def guest(self, name, *path, **options):
        """A client logged in as a new guest."""
        client = self.connect(*path, **options)
        client.do(Code.GUEST_LOGIN, name, 1)
        return client

    def guests(self, *names):
        return [self.guest(name) for name in names]

    def register(self, login):
        """Make an account with PASSWORD, and leave no connection open."""
        client = self.connect()
        client.do(Code.REGISTER, login, PASSWORD)
        client.do(Code.LOGOUT)

    def player(self, login, *path, **options):
        """A client logged in with PASSWORD, to an account that is made if need be."""
        if self.account(login) is None:
            self.register(login)
        client = self.connect(*path, **options)
        client.do(Code.LOGIN, login, PASSWORD, 1)
        return client

    def return_of(self, earlier, *path, **options):
        """A new client, logged in with an earlier one's ticket. Its news is still to be taken."""
        client = self.connect(*path, **options)
        client.send(Code.TICKET_LOGIN, earlier.login, earlier.ticket, 1)
        return client

    def room(self, owner, *others):
        """Seat these in a new room, pass over their news, and return its number."""
        [number] = owner.do(Code.CREATE_ROOM, "room", "").fields
        for client in others:
            client.do(Code.JOIN_ROOM, number, "")
        for client in owner, *others:
            client.take()
        return number

    def match(self, owner, *others):
        """Start a match in a new room, with these in teams A, B, A, B… Returns its number."""
        number = self.room(owner, *others)
        for index, client in enumerate(others, 1):
            client.do(Code.SEAT, "AB"[index % 2], 1)
        owner.do(Code.MATCH, "start")
        for client in others:
            client.take()
        return number

    def deliver(self, peer, *datagrams):
        """Hand the server a batch, as a carrier does. Nothing arrives back until `settle`."""
        allowed = self.settings.linbound.plaintext_from or self.settings.daemon.plaintext_from
        for each in datagrams:
            if self.transcript is not None:
                self.transcript.append((peer, True, each))
            if peer.encrypted or peer.address in allowed:
                self.receiver.datagram_received(peer, each, self.clock.seconds())
            else:
                self.receiver.plaintext_refused(peer, each)
        self.receiver.flush()

    def settle(self):
        """Let everything happen that takes no time."""
        clients = set()
        self.clock.advance(0)
        while self.in_flight:
            peer, data = self.in_flight.popleft()
            assert len(data) <= LONGEST_DATAGRAM, f"a datagram of {len(data)} bytes"
            if self.transcript is not None:
                self.transcript.append((peer, False, data))
            if peer.client and peer.client.peer is peer and data.startswith(MAGIC):
                peer.client.receive(data)
                clients.add(peer.client)
            if not self.in_flight:
                self.clock.advance(0)
        if not (self.store.waiting or self.hasher.waiting):
            for client in clients:
                client.check_ended()

    def advance(self, seconds):
        """Let time pass, timer by timer, with clients acking as it does."""
        clock, end = self.clock, self.clock.seconds() + seconds
        self.settle()
        while clock.seconds() < end:
            next_stop = min([end, *(call.getTime() for call in clock.getDelayedCalls())])
            clock.advance(next_stop - clock.seconds())
            self.settle()

    def shut_down(self):
        """Stop in the order that the service does."""
        self.server.wind_down()
        self.hasher.release()
        self.store.release()
        self.server.stop()
        self.settle()

    def _observe(self, event):
        self._events.append(event)


_FIRST_HOST = parse_address("10.1.0.0")


@cache
def _empty_database():
    """Migrating takes longer than most tests do."""
    with TemporaryDirectory() as folder:
        Database.open(None, Path(folder)).close()
        return (Path(folder) / FILE_NAME).read_bytes()
