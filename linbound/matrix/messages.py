"""Text that stays text in a Matrix client."""

import re
from html import escape

from linbound.game import State
from linbound.wire.text import is_printable

MAX_NAME_CHARACTERS = 32
_ROOM_MENTION = re.compile("@(?=room)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def plain_name(name: object) -> str:
    """A display name cut short, on one line, without what a terminal would obey or hide."""
    words = name.split() if isinstance(name, str) else []
    return "".join(filter(is_printable, " ".join(words)))[:MAX_NAME_CHARACTERS].strip()


def notice(text: str) -> State:
    """The content of a message that notifies nobody, and that bots know not to answer."""
    # Servers and clients older than m.mentions search the body instead.
    body = _ROOM_MENTION.sub(f"@{_WORD_JOINER}", text)
    return {"msgtype": "m.notice", "body": body, "m.mentions": {}}


def board(text: str) -> State:
    """The content of a notice in a fixed-width font."""
    content = notice(text)
    html = f'<pre><code class="language-text">{escape(content["body"])}</code></pre>'
    return content | {"format": "org.matrix.custom.html", "formatted_body": html}
