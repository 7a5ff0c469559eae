"""Contents that a homeserver accepts, with text that stays text in a Matrix client."""

import json
import re
from html import escape
from typing import Any

from linbound.game import State
from linbound.game.table import to_json
from linbound.wire.text import is_printable

GREETING = "I keep games. Type !start to play, or !help."
MAX_NAME_CHARACTERS = 32
# An event may have 65,536 bytes, its envelope and signatures included.
MAX_CONTENT_BYTES = 63_000
_MAX_INTEGER = 2**53 - 1
_ROOM_MENTION = re.compile("@(?=room)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def plain_name(name: object) -> str:
    """A display name cut short, on one line, without what a terminal would obey or hide."""
    words = name.split() if isinstance(name, str) else []
    return "".join(filter(is_printable, " ".join(words)))[:MAX_NAME_CHARACTERS].strip()


def sendable(text: str) -> Any:
    """Decode JSON, with strings for the numbers that Matrix forbids: floats and huge integers."""
    return json.loads(
        text,
        parse_float=str,
        parse_int=lambda digits: int(digits) if abs(int(digits)) <= _MAX_INTEGER else digits,
    )


def size_of(content: object) -> int:
    """The bytes that a homeserver counts."""
    return len(to_json(content).encode())


def notice(text: str) -> State:
    """The content of a message that notifies nobody, and that bots know not to answer."""
    # Servers and clients older than m.mentions search the body instead.
    body = _ROOM_MENTION.sub(f"@{_WORD_JOINER}", text).encode(errors="replace").decode()
    while (size := size_of(body)) > MAX_CONTENT_BYTES:
        body = body[: len(body) * MAX_CONTENT_BYTES // size - 3] + "…"
    return {"msgtype": "m.notice", "body": body, "m.mentions": {}}


def board(text: str) -> State:
    """The content of a notice, in a fixed-width font if an event has room for the text twice."""
    content = notice(text)
    html = f'<pre><code class="language-text">{escape(content["body"])}</code></pre>'
    formatted = content | {"format": "org.matrix.custom.html", "formatted_body": html}
    return formatted if size_of(formatted) <= MAX_CONTENT_BYTES else content
