"""The server's latest chat, kept in memory so that a report can quote it."""

from collections import deque
from collections.abc import Container

from linbound.net.limits import TokenBuckets
from linbound.store.tickets import DAY
from linbound.wire.codes import Code, Scope
from linbound.wire.community_events import GUILD_SCOPE, ReportLine
from linbound.wire.envelope import ZERO_TOKEN, Message, decode_datagram, encode_unnumbered

SECONDS_QUOTED = 3600
# No limit on one report is safe from filler, so the limit that spares the disk is on an address.
LINES_ALWAYS_QUOTED = 20
FURTHER_LINES_PER_DAY = 10_000

_CHAT_CODES = frozenset({Code.CHAT, Code.TEAM_CHAT, Code.ROOM_CHAT, Code.SERVER_CHAT})
_SCOPES = frozenset({*Scope, GUILD_SCOPE})

Line = tuple[int, Container[int] | None, bytes, float]
"""The author, the accounts addressed or None for everyone, the payload and the reactor's time."""


class ChatMemory:
    """One ring for the whole server: it costs nothing a player, and outlasts an author's login."""

    def __init__(self, size: int) -> None:
        self._lines: deque[Line] = deque(maxlen=size)
        self.remember = self._lines.append
        self._further_lines = TokenBuckets(FURTHER_LINES_PER_DAY / DAY, FURTHER_LINES_PER_DAY)

    def quote(
        self, author_id: int, listener_id: int, origin: bytes, now: float, wall_time: float
    ) -> list[ReportLine]:
        """What one account has lately said to audiences that held another, who is at an origin."""
        heard = [
            (payload, now - said_at)
            for author, listeners, payload, said_at in self._lines
            if author == author_id
            and (listeners is None or listener_id in listeners)
            and now - said_at < SECONDS_QUOTED
        ]
        lines: list[ReportLine] = []
        further = self._further_lines[origin]
        while heard and (len(lines) < LINES_ALWAYS_QUOTED or further.take(now)):
            payload, age = heard.pop()
            message = Message(*decode_datagram(encode_unnumbered(ZERO_TOKEN, payload))[3][0])
            if message.code in _CHAT_CODES:
                recipient = message.recipient.decode()
                scope = recipient if recipient in _SCOPES else "whisper"
                lines.append(ReportLine(int(wall_time - age), scope, message.fields[-1]))
        return lines[::-1]
