"""Simulated people, who mostly try to play and otherwise do anything."""

import re

from benchmarks.trials.moves import MoveReader
from linbound.net.addresses import parse_address
from linbound.server.sessions.logins import Player
from linbound.store import schema
from linbound.wire.codes import ANY_GAME, DEFAULT_GAME, Code, Status
from linbound.wire.event import decode_event
from linbound.wire.match_events import Results, YourTurn
from linbound.wire.progress_events import Bought, Sold
from linbound.wire.request import REQUESTS, SessionState
from tests.simulation.games import GAMES, MOVES
from tests.simulation.invariants import rows
from tests.simulation.network import QUALITIES, Path
from tests.simulation.session import Session
from tests.simulation.vocabulary import CHEAP_GOODS, ODD, fields_for
from tests.support.world import PASSWORD

CIRCLE = 8  # People deal mostly with these few neighbours, or requests would seldom meet.

_STATUSES = frozenset(Status)
_LOGINS = Code.LOGIN, Code.TICKET_LOGIN, Code.GUEST_LOGIN
_IN_DOUBT = re.compile(b"That may have been done")
_TRADES = Code.BUY, Code.SELL
_RECIPIENTS = ["ROOM", "TEAM", "CHANNEL", "#guild", "#x"]
_MISHAPS = "crash", "rebind", "rebind", "bare login", "junk", "stream drops", "rename"
_GAMES = [DEFAULT_GAME, DEFAULT_GAME, *GAMES]
_FIRST_HOST = parse_address("10.2.0.0")


class Person:
    """Decides by looking at the server, and enters in `evidence` only what it was told."""

    def __init__(self, network, evidence, everyone, number):
        self.login = f"player{number}"
        self.mood = "active"  # Then "idle", which only keeps the connection, and then "gone".
        self.session = None
        self._network, self._random = network, network.random
        self._evidence = evidence
        self._everyone = everyone
        self._number = number
        self._encrypted = self._random.random() < 0.5
        self._path = self._new_path()
        self._ticket = self._account_id = None
        self._reader = MoveReader()
        self._logged_in = False
        self._prompt = 0
        network.after(self._random.uniform(0, 5), self._live)

    def leave(self):
        """Log out, or just go."""
        self.mood = "gone"
        if self.session and self.session.connected and self._random.random() < 0.5:
            self._ask(Code.LOGOUT)
        elif self.session:
            self.session.vanish()

    @property
    def _player(self):
        player = self._network.world.server.logins.get(self._account_id)
        return player if isinstance(player, Player) else None

    @property
    def _member(self):
        return self._network.world.server.rooms.seat_of(self._account_id)

    def _live(self):
        if self.mood == "gone":
            return
        session, random = self.session, self._random
        self._network.after(random.expovariate(0.5) if self.mood == "active" else 8, self._live)
        if session is None or session.closed:
            if self.mood == "active":
                self._connect()
        elif self.mood == "idle" or not session.connected or len(session.open) > 20:
            session.keep_alive()
        elif not self._logged_in:
            self._log_in()
        else:
            acts = {self._play: 50, self._anything: 40, self._trade: 8, self._mishap: 4}
            random.choices(list(acts), list(acts.values()))[0]()

    def _new_path(self):
        random = self._random
        address = _FIRST_HOST + random.randrange(4096)
        [quality] = random.choices(QUALITIES, [4, 4, 2, 1])
        return Path(self._network, address, random.randrange(1, 2**16), self._encrypted, quality)

    def _connect(self):
        if self._path.closed or self._random.random() < 0.5:
            self._path = self._new_path()
        self._logged_in, self._prompt, self._reader = False, 0, MoveReader()
        self.session = Session(self._network, self._path, self._hear)

    def _log_in(self):
        if self.session.open:
            self.session.keep_alive()
            return
        if self._number % 2:
            self._evidence.seen["relaxed acks"] += 1
            self.session.relax_acks()
        if self._ticket:
            self._ask(Code.TICKET_LOGIN, self.login, self._ticket, 1)
        elif self._account_id in (logins := self._stored_logins()):  # A sign-up has ended it.
            self._ask(Code.LOGIN, logins[self._account_id], PASSWORD, 1)
        elif self._random.random() < 0.5:
            self._ask(Code.GUEST_LOGIN, self.login, 1)
        else:
            self._ask(Code.REGISTER, self.login, PASSWORD)
            self._ask(Code.LOGIN, self.login, PASSWORD, 1)

    def _play(self):
        player, random = self._player, self._random
        if player is None:
            self.session.keep_alive()
        elif player.connection.state is SessionState.LOBBY:
            self._find_room()
        elif player.connection.state is SessionState.MATCH and self._member.room.game in GAMES:
            self._ask(Code.ACT, *random.choice(MOVES[self._member.room.game]))
        elif player.connection.state is SessionState.MATCH:
            code = random.choice([Code.USE_ITEM, Code.POSITION, Code.DROP_IN, Code.SHOT])
            self._ask(*[code, *self._fields(code)] if random.random() < 0.93 else [Code.LEAVE_ROOM])
        elif self._member.room.owner is self._member:
            self._ask(Code.MATCH, "start")
        else:
            sizes = self._member.room.team_sizes()
            sizes[self._member.team] = sizes.get(self._member.team, 0) - 1
            self._ask(Code.SEAT, min(filter(None, sizes), key=sizes.get), 1)

    def _find_room(self):
        random, game = self._random, self._random.choice(_GAMES)
        rooms = [room for room in self._network.world.server.rooms if room.match is None]
        if random.random() < 0.15:
            self._ask(Code.QUICK_MATCH, "join", "", "easy", game)
        elif rooms and random.random() < 0.6:
            self._ask(Code.JOIN_ROOM, random.choice(rooms[-4:]).number, "", ANY_GAME)
            self._ask(Code.SEAT, "B", 1)
        else:
            self._ask(Code.CREATE_ROOM, "room", "", game)
            if game == DEFAULT_GAME:
                self._ask(Code.ROOM_SETTINGS, *self._fields(Code.ROOM_SETTINGS))
            elif game == "nim":
                self._ask(Code.GAME_SETTINGS, "pile", random.choice(["7", "1"]))

    def _take_turn(self, session):
        if session.connected and self.mood == "active":
            self._ask(Code.SHOT, *self._fields(Code.SHOT))

    def _trade(self):
        self._ask(self._random.choice(_TRADES), self._random.choice(CHEAP_GOODS), "day")

    def _anything(self):
        """A few requests at once, most of them allowed in this state."""
        random, player = self._random, self._player
        allowed = [
            code for code in REQUESTS if player and player.connection.state in REQUESTS[code].states
        ]
        for _ in range(random.choice([1, 1, 1, 4])):
            if not allowed or random.random() < 0.05:
                self._ask(random.randrange(256), *random.sample(ODD, random.randrange(4)))
            elif (code := random.choice(allowed)) != Code.REGISTER:
                self._ask(code, *self._fields(code))
            else:  # A guest keeps its name or takes another.
                self._ask(code, self.login + random.choice(["", "x"]), PASSWORD)

    def _mishap(self):
        kind = self._random.choice(_MISHAPS)
        self._network.note(self.login, kind)
        self._evidence.seen[kind] += 1
        if kind == "crash":
            self.session.vanish()
        elif kind == "rebind":
            self._redial(self.session)
        elif kind == "stream drops":
            self._path.close()
            self._network.after(self._random.uniform(0, 25), self._redial, self.session)
        elif kind == "rename":
            self._ask(Code.LEAVE_ROOM)
            self._ask(Code.REGISTER, self.login + "x", PASSWORD)
            if self._random.random() < 0.5:
                self._network.after(self._random.uniform(0, 0.3), self.session.vanish)
        elif kind == "bare login":
            login = self._random.choice(self._neighbours())
            self._new_path().send_to_server(f"\n{login}\x03{PASSWORD}\0".encode())
        else:
            junk = self._random.randbytes(self._random.randrange(60))
            self._path.send_to_server(self._random.choice([b"", b"LB"]) + junk)

    def _redial(self, session):
        if not session.closed:
            self._path = self._new_path()
            session.move_to(self._path)

    def _neighbours(self):
        first = self._number - self._number % CIRCLE
        return [each.login for each in self._everyone[first : first + CIRCLE]]

    def _fields(self, code):
        player, logins = self._player, self._neighbours()
        if player and self._member and self._random.random() < 0.5:
            logins = [member.login for member in self._member.room.members]
        known = {
            **dict.fromkeys(["login", "target", "mate"], logins),
            "game": _GAMES,
            "room number": [room.number for room in self._network.world.server.rooms],
            "match id": [match_id for _, match_id, _ in self._evidence.results[-5:]],
        }
        return fields_for(code, self._random, known)

    def _ask(self, code, *fields):
        to = self._random.choice(_RECIPIENTS + self._neighbours()) if code == Code.CHAT else ""
        self._network.note(self.login, ">", int(code), *map(repr, fields), to)
        self._evidence.seen["requests"] += 1
        if code in _TRADES and self._logged_in:
            self._evidence.unrefused_trades[self._account_id] += 1
        self.session.request(code, *fields, to=to, response=self._prompt)

    def _hear(self, heard, ended):
        self._network.note(self.login, "<", heard.code, heard.content[:100], ended or "")
        refused = heard.code in _STATUSES and heard.code != Status.DONE
        if ended is not None and not refused:
            self._evidence.granted[ended] += 1
        if ended in _LOGINS:
            self._ticket = None
            if not refused:
                self._welcomed(*heard.fields)
        elif (
            ended in _TRADES and refused and self._logged_in and not _IN_DOUBT.match(heard.content)
        ):
            self._evidence.unrefused_trades[self._account_id] -= 1
        elif ended == Code.REGISTER and not refused and heard.content:
            self._evidence.seen["signed up"] += 1
            self.login, self._ticket = heard.fields
        elif heard.code not in _STATUSES:
            self._note(decode_event(heard), heard.id)

    def _stored_logins(self):
        return dict(rows(self._network.world, schema.accounts.c["id", "login"]))

    def _welcomed(self, login, ticket):
        self.login, self._ticket, self._logged_in = login, ticket, True
        account = self._network.world.account(login)
        self._account_id = account and account.id

    def _note(self, event, message_id):
        evidence, account_id = self._evidence, self._account_id
        evidence.moves.hear(self._reader, event)
        match event:
            case YourTurn():
                self._prompt = message_id
                self._network.after(self._random.uniform(0, 2), self._take_turn, self.session)
            case Results() if match_id := self._reader.match_id:
                gold = [each.gold for each in event.players if each.login == self.login]
                evidence.results += [(account_id, match_id, each) for each in gold]
            case Bought():
                evidence.trades[account_id, event.item, -event.price] += 1
            case Sold():
                evidence.trades[account_id, event.item, event.price] += 1
