"""Bots that make any request, and play."""

from collections.abc import Callable, Iterable, Sequence
from time import monotonic

from benchmarks.crowd import TICK, run_until
from benchmarks.population import login_of
from benchmarks.servers import Server
from benchmarks.swarm import LOGINS_AT_ONCE, Bot, Dial, Swarm, plain_udp
from linbound.wire.codes import DEFAULT_GAME, PROTOCOL_VERSION, TEAMS, Code, Status
from linbound.wire.envelope import Message, RawMessage, encode_payload, join_fields
from tools.write_events import list_requests

BOTS_PER_SOCKET = 4
_QUIET_SECONDS = 0.03  # Longer than the server holds a datagram or an ack.
_LISTS = frozenset(list_requests())
_ANSWERS_PROMPT = (Code.SHOT, Code.SKIP)
_YOUR_TURN = int(Code.YOUR_TURN)

# Takes the message that ended a request, and the seconds since it was made.
OnAnswer = Callable[[Message, float], None]
Listener = Callable[[Bot, RawMessage, float], None]


class Players(Swarm):
    """A refusal, or a request that is never ended, fails the run."""

    def __init__(self, server: Server, dial: Dial = plain_udp) -> None:
        super().__init__(server, dial)
        self.listeners: dict[int, Listener] = {}
        """By code, for messages that answer no request."""
        self.prompts: dict[Bot, int] = {}
        """The bots whose turn it is."""
        self.last_rows: dict[Bot, RawMessage] = {}
        self._open: dict[tuple[Bot, int], tuple[bool, float, OnAnswer | None]] = {}

    def request(
        self, bot: Bot, code: int, *fields: object, to: str = "", then: OnAnswer | None = None
    ) -> None:
        prompt = self.prompts.pop(bot) if code in _ANSWERS_PROMPT else 0
        self.send(bot, encode_payload(code, join_fields(fields), b"", to.encode(), prompt))
        self._open[bot, bot.channel.last_queued_id] = code in _LISTS, monotonic(), then

    def pump(self, wait: float = TICK) -> bool:
        """Send what is queued, hand over what has come, and tell whether anything had."""
        heard = False
        for bot, message, now in self._exchange(wait):
            heard, code = True, message[2]
            if request := self._open.get((bot, message[1])):
                lists, made_at, then = request
                if code == Status.DONE or not lists:
                    del self._open[bot, message[1]]
                    if then:
                        then(Message(*message), now - made_at)
                else:
                    self.last_rows[bot] = message
                continue
            if code == _YOUR_TURN:
                if message[5]:  # A reward has the same code.
                    continue
                self.prompts[bot] = message[0]
            if listener := self.listeners.get(code):
                listener(bot, message, now)
        return heard

    def finish(self, but: int = 0) -> None:
        """Wait until all requests are ended, or all but some."""
        run_until(lambda: len(self._open) <= but, self.pump)

    def settle(self) -> None:
        """Wait until the server has nothing more to say, and has had every ack."""
        self.finish()
        heard_at = monotonic()

        def listen() -> None:
            nonlocal heard_at
            if self.pump() or self._timed:
                heard_at = monotonic()

        run_until(lambda: monotonic() > heard_at + _QUIET_SECONDS, listen)

    def request_all(
        self, requests: Iterable[tuple[Bot, Code, *tuple[object, ...]]]
    ) -> dict[Bot, Message]:
        """Make a request of each bot, no more at once than the server's socket holds."""
        answers: dict[Bot, Message] = {}

        def keep(bot: Bot) -> OnAnswer:
            return lambda answer, _: answers.update({bot: answer})

        for bot, code, *fields in requests:
            self.request(bot, code, *fields, then=keep(bot))
            self.finish(but=LOGINS_AT_ONCE)
        self.finish()
        return answers

    def enter(self, accounts: range, ticket: str, then: OnAnswer | None = None) -> list[Bot]:
        """Log bots in to accounts. The server has logins to work on while others connect."""
        bots: list[Bot] = []
        sharing = BOTS_PER_SOCKET if self._dial is plain_udp else 1
        for first in range(0, len(accounts), LOGINS_AT_ONCE):
            batch = accounts[first : first + LOGINS_AT_ONCE]
            bots += self.connect(len(batch), sharing=sharing)
            for bot, account in zip(bots[first:], batch, strict=True):
                bot.relax_acks()
                self.request(bot, Code.RELAX_ACKS, 1)
                fields = login_of(account), ticket, PROTOCOL_VERSION
                self.request(bot, Code.TICKET_LOGIN, *fields, then=then)
            self.finish(but=LOGINS_AT_ONCE // 2)
        self.settle()
        return bots

    def log_out(self, bots: list[Bot]) -> None:
        self.request_all((bot, Code.LOGOUT) for bot in bots)
        self.hang_up(bots)

    def open_rooms(self, owners: Sequence[Bot], game: str = DEFAULT_GAME) -> list[str]:
        """Return the rooms' numbers."""
        answers = self.request_all((owner, Code.CREATE_ROOM, "bench", "", game) for owner in owners)
        return [answers[owner].fields[0] for owner in owners]

    def fill(self, rooms: Sequence[Sequence[Bot]], game: str) -> None:
        """Seat each group in a room of its first bot's, a team each, and have the others ready."""
        numbers = self.open_rooms([owner for owner, *_ in rooms], game)
        for seat in range(1, max(map(len, rooms))):
            seats = [(bots[seat], number) for bots, number in zip(rooms, numbers, strict=True)]
            self.request_all((bot, Code.JOIN_ROOM, number, "", game) for bot, number in seats)
            self.request_all((bot, Code.SEAT, TEAMS[seat], 1) for bot, _ in seats)

    def start_duels(self, owners: Sequence[Bot], guests: Sequence[Bot], rooms: list[str]) -> None:
        """Have a guest join each owner's room, and start a match."""
        seats = zip(guests, rooms, strict=True)
        self.request_all((guest, Code.JOIN_ROOM, room) for guest, room in seats)
        self.request_all((guest, Code.SEAT, "B", 1) for guest in guests)
        self.request_all((owner, Code.MATCH, "start") for owner in owners)
