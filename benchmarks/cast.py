"""Trios of bots that all take the same step at once, and what each step costs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from benchmarks.crowd import run_until
from benchmarks.players import Players
from benchmarks.population import login_of
from benchmarks.servers import Server
from benchmarks.swarm import Bot, Dial
from benchmarks.workloads import CHAT_BYTES, Meter
from linbound.wire.codes import Code
from linbound.wire.envelope import Message
from tools.write_events import code_names

TRIOS = 24
FEW = 2  # For requests that hash a password, look at every player, or are rationed.
LINE = "x" * CHAT_BYTES
_NAMES = {code: name for name, code in code_names().items()}


class Actor(NamedTuple):
    bot: Bot
    account: int

    @property
    def login(self) -> str:
        return login_of(self.account)


@dataclass(eq=False)
class Trio:
    """`a` is an administrator, and owns what the three make."""

    a: Actor
    b: Actor
    c: Actor
    room: str = ""
    match: str = ""
    answer: Sequence[str] = ()
    """The fields of its latest answer, or of that answer's last row."""

    @property
    def guild(self) -> str:
        return f"g{self.a.login}"


# Gives the actor of a step, and the fields of its request.
Part = Callable[[Trio], tuple[Actor, *tuple[object, ...]]]
Recipient = Callable[[Trio], str]


class Cast:
    """Trios on one carrier, and the daemon's CPU time for each step that they have taken."""

    def __init__(
        self, server: Server, players: Players, dial: Dial, turns: int, rehearsal: bool
    ) -> None:
        self.players = players
        self.turns = 1 if rehearsal else turns
        self._rehearsal = rehearsal
        self.trios: list[Trio] = []
        self.microseconds: dict[str, float] = {}
        self.codes: set[int] = set()
        self._server = server
        self._dial = dial
        self._is_settled = False

    def connect(self, accounts: Sequence[int]) -> list[Trio]:
        self._is_settled = False
        bots = self.players.connect(len(accounts), self._dial)
        actors = list(map(Actor, bots, accounts))
        self.players.request_all((bot, Code.PING) for bot in bots)
        return list(map(Trio, actors[::3], actors[1::3], actors[2::3]))

    def do(
        self,
        code: int,
        part: Part,
        trios: Sequence[Trio] | None = None,
        to: Recipient | None = None,
    ) -> None:
        """Take a step without timing it."""

        def send(trio: Trio) -> None:
            def keep(answer: Message, seconds: float) -> None:
                row = self.players.last_rows.pop(actor.bot, None)
                trio.answer = (Message(*row) if row else answer).fields

            actor, *fields = part(trio)
            recipient = to(trio) if to else ""
            self.players.request(actor.bot, code, *fields, to=recipient, then=keep)

        self._is_settled = False
        for trio in self.trios if trios is None else trios:
            send(trio)
        self.players.finish()

    def time(
        self,
        code: int,
        part: Part,
        trios: Sequence[Trio] | None = None,
        to: Recipient | None = None,
        variant: str = "",
    ) -> None:
        """The time includes all that the requests cause others to be sent, and every ack."""
        trios = self.trios if trios is None else trios
        if self._rehearsal or not trios:
            self.do(code, part, trios, to)
            return
        if not self._is_settled:
            self.players.settle()
        meter = Meter(self._server)
        self.do(code, part, trios, to)
        self.players.settle()
        meter.delays += [0] * len(trios)
        self._is_settled = True
        self.microseconds[f"{_NAMES[code]} {variant}".strip()] = meter.cost().microseconds
        self.codes.add(code)

    def in_turn(self) -> list[Trio]:
        """The trios whose match goes on, once it is the turn of one of each."""
        prompts = self.players.prompts

        def ready() -> bool:
            return all(not t.match or t.a.bot in prompts or t.b.bot in prompts for t in self.trios)

        run_until(ready, self.players.pump)
        return [trio for trio in self.trios if trio.match]

    def mover(self, trio: Trio) -> Actor:
        return trio.a if trio.a.bot in self.players.prompts else trio.b
