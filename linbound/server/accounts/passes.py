"""Carries a browser's ticket to another address of this world, which has storage of its own."""

from secrets import token_urlsafe
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime

PASS_SECONDS = 120  # Enough to get past a browser's warning of a self-signed certificate.


class Pass(NamedTuple):
    """What a browser keeps in order to log in again."""

    login: str
    ticket: str
    guest: bool


class LocalPasses:
    """The passes that wait to be collected, the oldest first."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._waiting: dict[str, tuple[Pass, float]] = {}

    def leave(self, held: Pass) -> str:
        """Return the code that takes the pass."""
        self._forget_old()
        code = token_urlsafe(24)
        self._waiting[code] = held, self._clock.seconds() + PASS_SECONDS
        return code

    def take(self, code: str) -> Pass | None:
        """Return a pass, once."""
        self._forget_old()
        return self._waiting.pop(code)[0] if code in self._waiting else None

    def _forget_old(self) -> None:
        while self._waiting:
            code, (_, expires_at) = next(iter(self._waiting.items()))
            if expires_at > self._clock.seconds():
                return
            del self._waiting[code]
