"""What worlds send each other: the accounts addressed, a kind and JSON, with spaces between."""

from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import AfterValidator, ConfigDict, TypeAdapter

from linbound.server.sessions.logins import Whereabouts
from linbound.server.social.changes import Change
from linbound.wire.envelope import ZERO_TOKEN, MalformedDatagram, decode_datagram, encode_unnumbered


def _check_news(payload: bytes) -> bytes:
    """A damaged message would spoil every datagram that it shares, for ever."""
    try:
        *_, messages = decode_datagram(encode_unnumbered(ZERO_TOKEN, payload))
    except MalformedDatagram as error:
        raise ValueError(str(error)) from None
    if [message[1] for message in messages] != [0]:
        raise ValueError("not one message that answers nothing")
    return payload


News = Annotated[bytes, AfterValidator(_check_news)]


class Told(NamedTuple):
    """A message for the accounts addressed."""

    payload: News
    author_id: int


class ToldGuild(NamedTuple):
    guild_id: int
    payload: News
    author_id: int


class ToldEveryone(NamedTuple):
    """Like every message to all worlds, it also comes back to the one that sent it."""

    world: str
    payload: News
    author_id: int


class Moved(NamedTuple):
    """A friend of the accounts addressed is somewhere else."""

    account_id: int
    login: str
    where: Whereabouts


class Contested(NamedTuple):
    """The account addressed has logged in on another world."""


class Outdated(NamedTuple):
    """The store knows more of the accounts addressed than their world does."""


class OutdatedEveryone(NamedTuple):
    """The store may know more of any account than its world does."""


class Announced(NamedTuple):
    """The store has a new announcement that lasts."""

    world: str


class WorldsChanged(NamedTuple):
    """A world has come or gone."""


class Pulse(NamedTuple):
    """A world's proof to itself that messages still reach it."""


BusMessage = (
    Told
    | ToldGuild
    | ToldEveryone
    | Moved
    | Contested
    | Outdated
    | OutdatedEveryone
    | Announced
    | WorldsChanged
    | Pulse
    | Change
)

_BYTES_AS_BASE64 = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
_KINDS: dict[str, TypeAdapter[Any]] = {
    kind.__name__: TypeAdapter(kind, config=_BYTES_AS_BASE64) for kind in get_args(BusMessage)
}


def address(account_ids: Iterable[int]) -> str:
    """A list of accounts as it travels."""
    return ",".join(map(str, account_ids))


def write(message: BusMessage) -> str:
    """A message's kind and content. The directory puts the address in front."""
    kind = type(message).__name__
    return f"{kind} {_KINDS[kind].dump_json(message).decode()}"


def read(published: bytes) -> tuple[list[int], BusMessage]:
    """Return the accounts addressed and the message, or raise ValueError."""
    accounts, kind, content = published.decode().split(" ", 2)
    if kind not in _KINDS:
        raise ValueError("no such kind of message")
    return [int(each) for each in accounts.split(",") if each], _KINDS[kind].validate_json(content)
