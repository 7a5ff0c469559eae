"""Our clients for the turn-based and the real-time workload."""

from benchmarks.crowd import ROOM_SIZE, TICK
from benchmarks.matches import OnReady, OnView, Table
from benchmarks.players import Players
from benchmarks.servers import Server
from benchmarks.swarm import Bot, Dial
from linbound.wire.codes import Code
from linbound.wire.envelope import RawMessage, encode_payload

_VIEW, _ACT, _RESULTS = int(Code.VIEW), int(Code.ACT), int(Code.RESULTS)
_PUBLIC, _FIRST_PRIVATE = b"public\x03", b"private\x031\x03"


class OurDuellists:
    """`Duellists` with accounts, so that every result is saved and rated."""

    def __init__(self, players: Players, ticket: str) -> None:
        self._players = players
        self._ticket = ticket
        self._table_of: dict[Bot, Table[Bot]] = {}
        self._owner_of: dict[Bot, Bot] = {}
        self._ready: list[tuple[Table[Bot], float]] = []
        self._rooms_that_played: set[Table[Bot]] = set()

    def open_tables(self, tables: int) -> list[Table[Bot]]:
        bots = self._players.enter(range(1, 2 * tables + 1), self._ticket)
        owners, guests = bots[:tables], bots[tables:]
        self._players.fill([[*pair] for pair in zip(owners, guests, strict=True)], "four")
        self._owner_of = dict(zip(guests, owners, strict=True))
        opened = [Table((owner, guest)) for guest, owner in self._owner_of.items()]
        self._table_of = {bot: table for table in opened for bot in table.players}
        self._players.settle()  # A waiting room has views too.
        self._players.listeners |= {_VIEW: self._see, _RESULTS: self._rematch}
        return opened

    def begin(self, table: Table[Bot]) -> None:
        if table not in self._rooms_that_played:  # Later matches follow the results.
            self._rooms_that_played.add(table)
            self._players.request(table.players[0], Code.MATCH, "start")

    def drop(self, table: Table[Bot], column: int) -> None:
        move = encode_payload(_ACT, b'drop\x03{"column":"%d"}' % column)
        self._players.send(table.players[table.moves % 2], move)

    def step(self, on_ready: OnReady[Bot], wait: float = TICK) -> None:
        self._players.pump(wait)
        while self._ready:
            on_ready(*self._ready.pop())

    def _see(self, bot: Bot, message: RawMessage, now: float) -> None:
        table, content = self._table_of[bot], message[5]
        if content.startswith(_PUBLIC):
            if table.note_view(bot):
                self._ready.append((table, now))
        elif content.startswith(_FIRST_PRIVATE) and b'"verb"' in content:
            first, second = table.players
            table.players = bot, second if bot is first else first

    def _rematch(self, bot: Bot, message: RawMessage, now: float) -> None:
        if not message[5]:
            raise RuntimeError("a fault ended a match")
        if owner := self._owner_of.get(bot):
            request = self._players.request
            request(bot, Code.SEAT, "B", 1, then=lambda *_: request(owner, Code.MATCH, "start"))


class OurRunners(Players):
    """`Runners` who send their inputs with ID 0, as the browser does."""

    def __init__(self, server: Server, dial: Dial) -> None:
        super().__init__(server, dial)
        self._inputs: list[tuple[Bot, bytes]] = []

    def seat(self, players: int) -> None:
        self.log_in(players)
        rooms = [self.bots[at : at + ROOM_SIZE] for at in range(0, players, ROOM_SIZE)]
        self.fill(rooms, "arena")
        for owner, *_ in rooms:  # One by one, so that the rooms do not tick in step.
            self.request_all([(owner, Code.MATCH, "start")])

    def steer(self, bot: Bot, heading: int, number: int) -> bytes:
        content = b'steer\x03{"heading":"%d","input":"%d"}' % (heading, number)
        self._inputs.append((bot, encode_payload(_ACT, content, response_id=number)))
        return b"%d" % number

    def watch(self, on_view: OnView[Bot], wait: float = TICK) -> None:
        for bot, payload in self._inputs:
            bot.wire.send(bot.channel.unnumbered(payload))
        self._inputs.clear()
        for bot, message, now in self._exchange(wait):
            if message[2] == _VIEW and message[5].startswith(_PUBLIC):
                on_view(bot, message[5], now)
