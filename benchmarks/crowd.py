"""What a workload needs of a server's clients, whatever protocol they speak."""

from collections.abc import Callable
from time import monotonic
from typing import Protocol, TypeVar

ROOM_SIZE = 8
PATIENCE = 30
TICK = 0.005

BotT = TypeVar("BotT")
# Takes the bot that heard a line, its text, whether that bot said it, and the time.
OnLine = Callable[[BotT, bytes, bool, float], None]


class Crowd(Protocol[BotT]):
    """Many light clients in one loop."""

    bots: list[BotT]
    audience: int
    """How many bots hear each line, the speaker among them."""

    def seat(self, players: int) -> None:
        """Add full rooms of bots, with room-mates far apart in `bots`."""

    def say(self, bot: BotT, text: bytes) -> None:
        """Queue a line for the next step."""

    def step(self, on_line: OnLine[BotT], wait: float = TICK) -> None:
        """Send what is queued, coalesced for each bot; then wait for lines and hand them over."""


def run_until(done: Callable[[], bool], step: Callable[[], object]) -> None:
    """Fail if the condition takes too long, as it does when a message goes missing."""
    give_up_at = monotonic() + PATIENCE
    while not done():
        if monotonic() > give_up_at:
            raise TimeoutError("messages went missing")
        step()
