"""The settings in winter.ini."""

from ipaddress import IPv4Address
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from linbound.config import values
from linbound.config.section import Section
from linbound.service import Port, ServiceSettings, TLSPort
from linbound.wire.text import printable_line

PORT = 6546
BROADCAST_PORT = 6547
RENDEZVOUS_PORT = 6548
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


_Games = Annotated[tuple[str, ...], BeforeValidator(_game_names), values.joined()]
_Address = Annotated[str, AfterValidator(check_broadcast)]
_Broadcast = Annotated[_Address | None, values.none_if("off"), values.none_as("off")]


class WinterSettings(ServiceSettings):
    """winter, where archers shoot at a zombie."""

    file = "winter.ini"

    port: Port = PORT
    tls_port: TLSPort = PORT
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


class RendezvousSettings(Section):
    """The meeting place for `linbound winter bridge`."""

    file = "winter.ini"

    enabled: bool = Field(default=False, description="Whether bridges may meet here.")
    port: values.Port = Field(default=RENDEZVOUS_PORT, description="The UDP port, or `off`.")
    max_meetings: values.Count = Field(
        default=1000, description="How many bridges may be hosted at once."
    )
    relay_kib_per_second: values.Count = Field(
        default=32,
        description="How much is relayed for each hosted bridge whose NATs cannot be punched. "
        "Bursts of five seconds' worth pass.",
    )
