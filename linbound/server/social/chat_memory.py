"""The server's latest chat, kept in memory so that a report can quote it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container
from operator import itemgetter

from linbound.net.limits import TokenBuckets
from linbound.store.tickets import DAY
from linbound.wire.codes import Code, Scope
from linbound.wire.community_events import GUILD_SCOPE, ReportLine
from linbound.wire.envelope import ZERO_TOKEN, Message, decode_datagram, encode_unnumbered

SECONDS_QUOTED = 3600
# No limit on one report is safe from filler, so the limit that spares the disk is on an address.
LINES_ALWAYS_QUOTED = 20
FURTHER_LINES_PER_DAY = 10_000
_SECONDS_BETWEEN_TRIMS = 300

_CHAT_CODES = frozenset({Code.CHAT, Code.TEAM_CHAT, Code.ROOM_CHAT, Code.SERVER_CHAT})
_SCOPES = frozenset({*Scope, GUILD_SCOPE})

_Line = tuple[float, Container[int] | None, bytes]
"""The reactor's time, the accounts addressed or None for everyone, and the payload."""


class ChatMemory:
    """Each author's lines, which outlast the login.

    When there are more than `size` in all, those who have said the most lose their oldest. So a
    flood pushes out its own lines, and not the few of someone who is about to be reported.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._lines: defaultdict[int, list[_Line]] = defaultdict(list)
        self._count = 0
        self._trimmed_at = 0.0
        self._further_lines = TokenBuckets(FURTHER_LINES_PER_DAY / DAY, FURTHER_LINES_PER_DAY)

    def remember(
        self, author_id: int, listeners: Container[int] | None, payload: bytes, now: float
    ) -> None:
        """Keep a line that was said to these accounts, or with None to everyone."""
        self._lines[author_id].append((now, listeners, payload))
        self._count += 1
        if self._count > self._size or now > self._trimmed_at + _SECONDS_BETWEEN_TRIMS:
            self._trim(now)

    def quote(
        self, author_id: int, listener_id: int, origin: bytes, now: float, wall_time: float
    ) -> list[ReportLine]:
        """What one account has lately said to audiences that held another, who is at an origin."""
        heard = [
            (payload, now - said_at)
            for said_at, listeners, payload in self._lines.get(author_id, ())
            if (listeners is None or listener_id in listeners) and now - said_at < SECONDS_QUOTED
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

    def _trim(self, now: float) -> None:
        """Forget what is too old to quote, and free a tenth of the room so that this is rare."""
        for lines in self._lines.values():
            del lines[: bisect_right(lines, now - SECONDS_QUOTED, key=itemgetter(0))]
        room, authors = self._size - self._size // 10, len(self._lines)
        self._count, self._trimmed_at = 0, now
        for done, author in enumerate(sorted(self._lines, key=lambda each: len(self._lines[each]))):
            lines, share = self._lines[author], (room - self._count) // (authors - done)
            del lines[: max(len(lines) - share, 0)]
            self._count += len(lines)
            if not lines:
                del self._lines[author]
