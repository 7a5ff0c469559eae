"""The settings in winter.ini."""

from ipaddress import IPv4Address
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer

from linbound.config import values
from linbound.config.section import Section
from linbound.wire.text import printable_line

PORT = 6546
BROADCAST_PORT = 6547
MAX_GAMES = 256
MAX_NAME_BYTES = 255


def check_name(name: str) -> str:
    """Return the name of a game or an archer, or raise ValueError."""
    name = printable_line(name)
    if not 0 < len(name.encode()) <= MAX_NAME_BYTES:
        raise ValueError(f"a name is 1 to {MAX_NAME_BYTES} bytes of UTF-8")
    return name


def check_broadcast(address: str) -> str:
    """Return an address to broadcast to, or raise ValueError."""
    try:
        return str(IPv4Address(address))
    except ValueError:
        raise ValueError(f"{address!r} is not an IPv4 address, such as 255.255.255.255") from None


def _game_names(value: str | tuple[str, ...]) -> tuple[str, ...]:
    terms = value.split(",") if isinstance(value, str) else value
    names = tuple(dict.fromkeys(check_name(term.strip()) for term in terms if term.strip()))
    if not 0 < len(names) <= MAX_GAMES:
        raise ValueError(f"name 1 to {MAX_GAMES} games")
    return names


def _broadcast(value: str | None) -> str | None:
    return None if value is None or value.lower() == "off" else check_broadcast(value)


_Games = Annotated[tuple[str, ...], BeforeValidator(_game_names), PlainSerializer(", ".join)]
_Broadcast = Annotated[
    str | None, BeforeValidator(_broadcast), PlainSerializer(lambda address: address or "off")
]


class WinterSettings(Section):
    """winter, where archers shoot at a zombie."""

    file = "winter.ini"

    enabled: bool = Field(default=True, description="Whether to serve winter.")
    port: values.Port = Field(
        default=PORT, description="The UDP port, for DTLS and plaintext, or `off`."
    )
    tls_port: values.Port = Field(default=PORT, description="The TCP port for TLS, or `off`.")
    plaintext_from: values.InheritedAddresses = Field(
        default=None,
        description="Who may play unencrypted. Empty means the same as in `[daemon]`. Here "
        "`anywhere` counts as `lan`, since a forged address would draw a flood.",
    )
    games: _Games = Field(
        default=("winter",), description="The names of the games. Each has a field and a zombie."
    )
    step_ms: Annotated[values.Count, Field(le=60_000)] = Field(
        default=2000, description="Milliseconds between a zombie's steps."
    )
    broadcast: _Broadcast = Field(
        default=None,
        description="Also send all news, unencrypted, to this address, such as `255.255.255.255`. "
        "Players on the LAN then need only listen.",
    )
    broadcast_port: Annotated[values.Count, Field(le=65535)] = Field(
        default=BROADCAST_PORT, description="The UDP port that broadcasts go to."
    )
