"""The settings of a daemon that is one world among several."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PlainSerializer

from linbound.config.errors import hide_password
from linbound.config.section import Section
from linbound.net.addresses import is_numeric


def _valkey_url(url: str) -> str:
    # No message quotes the value: there is no telling where a malformed URL's password is.
    if not url:
        return url
    if not url.startswith(("redis://", "rediss://")):
        raise ValueError("must be a URL, such as redis://localhost:6379/0")
    try:
        parts = urlsplit(url)
        is_sound = parts.hostname and parts.port != 0 and re.fullmatch(r"(/\d*)?", parts.path)
    except ValueError:
        is_sound = False
    if not is_sound or "@" in parts.query + parts.fragment:
        raise ValueError(
            "must be redis://:password@host:port/number, with any / ? # [ ] in the password "
            "percent-encoded"
        )
    return url


def _host(text: str) -> str:
    if not (is_numeric(text) or re.fullmatch(r"[\w.-]{0,253}", text, re.ASCII)):
        raise ValueError(f"{text!r} is not a host name or a numeric address")
    return text


class ClusterSettings(Section):
    """Several daemons as the worlds of one community. Each needs its own `[daemon] name`."""

    url: Annotated[str, AfterValidator(_valkey_url), PlainSerializer(hide_password)] = Field(
        default="",
        repr=False,
        description="The Valkey or Redis server that the worlds share, such as "
        "`redis://localhost:6379/0`. It needs `[daemon] database` on PostgreSQL. Empty means that "
        "this daemon is alone.",
    )
    host: Annotated[str, AfterValidator(_host)] = Field(
        default="",
        description="The name or address at which players reach this world. Empty means the host "
        "of `[web] public_url`, or else the one at which they reached another world.",
    )
