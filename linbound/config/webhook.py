"""The settings of the webhook."""

import re
from base64 import b64decode
from typing import Annotated

from pydantic import AfterValidator, Field, PlainSerializer

from linbound.config import values
from linbound.config.section import Section

_EVENTS = "results", "reports", "tournaments"
_URL = re.compile(
    r"(https?)(://(?:[\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?)([/?][!-~]*)?", re.A | re.I
)
_STANDARD_PREFIX = "whsec_"


def _url(text: str) -> str:
    if not text:
        return text
    # The messages here leave the value out, since it is a secret.
    if not (parts := _URL.fullmatch(text)) or int(parts[3] or 0) > 65535:
        raise ValueError("must be a URL such as https://example.org/hook, with no user or spaces")
    return f"{parts[1].lower()}{parts[2]}/{(parts[4] or '').removeprefix('/')}"


def _key(secret: str) -> bytes:
    if not secret.startswith(_STANDARD_PREFIX):
        return secret.encode()
    try:
        return b64decode(secret.removeprefix(_STANDARD_PREFIX), validate=True)
    except ValueError:
        raise ValueError(f"what follows {_STANDARD_PREFIX} must be base64") from None


def _event(term: str) -> str:
    if term.lower() not in _EVENTS:
        raise ValueError(f"{term!r} is not one of {', '.join(_EVENTS)}")
    return term.lower()


_HIDDEN = PlainSerializer(lambda secret: secret and "***")
_SecretURL = Annotated[str, AfterValidator(_url), _HIDDEN]
_Secret = Annotated[str, AfterValidator(lambda text: text if _key(text) else ""), _HIDDEN]
_Events = Annotated[tuple[str, ...], values.listed(_event, "none"), values.joined("none")]


class WebhookSettings(Section):
    """News for a Discord or Slack channel, or for a program of your own."""

    url: _SecretURL = Field(
        default="", repr=False, description="Where to post. Empty means nowhere."
    )
    reports_url: _SecretURL = Field(
        default="",
        repr=False,
        description="Where to post reports, such as a moderators' channel. Empty means `url`.",
    )
    secret: _Secret = Field(
        default="", repr=False, description="The key that signs each post. Empty means unsigned."
    )
    events: _Events = Field(default=_EVENTS, description="What to post.")

    @property
    def key(self) -> bytes:
        return _key(self.secret)

    def url_for(self, event: str) -> str:
        """Where one of the `events` goes, if anywhere."""
        if event not in self.events:
            return ""
        return (event == "reports" and self.reports_url) or self.url
