"""What the webhook posts: one JSON object that suits a program, Discord and Slack."""

import hmac
import json
import re
from base64 import b64encode
from datetime import UTC, datetime
from html import escape

from linbound.hooks import Report, Result, Tournament
from linbound.wire.text import is_printable

News = Result | Report | Tournament

_MOST_CHARACTERS = 800  # Discord takes 2,000, and escaping may double them.
_SUPPRESS_EMBEDS = 1 << 2
_DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|^[-+]|(?<=\d)\.(?= )")
_JOINTS = re.compile(r"[@.:](?=\S)")


def encode_post(news: News, now: float) -> bytes:
    """Discord shows `content` and Slack shows `text`. Each passes over the fields of the other."""
    data, url = news._asdict(), getattr(news, "url", "")
    data.pop("reporter", None)  # The channel may be one that the reported player reads.
    sentence, link = _defused(_sentence(news)), url and f"\n{url}"
    post = {
        "type": type(news).__name__.lower(),
        "timestamp": datetime.fromtimestamp(now, UTC).isoformat(timespec="seconds"),
        "data": data,
        "content": _DISCORD_MARKUP.sub(r"\\\g<0>", sentence) + link,
        "allowed_mentions": {"parse": []},
        "flags": _SUPPRESS_EMBEDS,
        "text": escape(sentence + link, quote=False),
        "mrkdwn": False,
        "unfurl_links": False,
    }
    return json.dumps(post).encode()


def signature(key: bytes, post_id: str, timestamp: int, body: bytes) -> str:
    """The `webhook-signature` header of the Standard Webhooks specification."""
    digest = hmac.digest(key, f"{post_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{b64encode(digest).decode()}"


def _sentence(news: News) -> str:
    if isinstance(news, Tournament):
        return news.sentence
    if isinstance(news, Report):
        return f"Report {news.number} is about {news.reported}: {news.reason}"
    game = f"{news.title} on {news.map}" if news.map else news.title
    winners, others = _listed(news.winners), _listed(news.others)
    if winners:
        return f"{game}: {winners} beat {others}." if others else f"{game}: {winners} won."
    return f"{game}: {others} drew." if len(news.others) > 1 else f"{game}: {others} did not win."


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _defused(text: str) -> str:
    """Both sites find links and emoji in plain text. A space of no width breaks those up."""
    line = "".join(each if is_printable(each) else " " for each in text[:_MOST_CHARACTERS])
    return _JOINTS.sub("\\g<0>\u200b", line)
