"""The kinds of value that settings have: how each is read from text and written back."""

import re
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    InstanceOf,
    PlainSerializer,
    ValidationInfo,
)

from linbound.config.errors import hide_password
from linbound.net.addresses import AddressSet
from linbound.wire.text import printable_line, require_printable, whole_number

MAX_NAME_BYTES = 64
_SQLITE_PREFIX = "sqlite:///"


def default_state_dir() -> Path:
    """Where this user's programs keep their data."""
    return user_data_path("linbound", appauthor=False)


def from_text(parse: Callable[[str], object]) -> BeforeValidator:
    """Parse what comes from a file, and let through what a program passes ready-made."""
    return BeforeValidator(lambda value: parse(value) if isinstance(value, str) else value)


def none_if(*words: str) -> BeforeValidator:
    return from_text(lambda text: None if text.lower() in words else text)


def none_as(word: str) -> PlainSerializer:
    return PlainSerializer(lambda value: word if value is None else str(value))


def listed(parse: Callable[[str], object], *no_items: str) -> BeforeValidator:
    """Read a list with commas, leaving out empty terms and any of the words `no_items`."""
    return from_text(
        lambda text: tuple(parse(term) for term in _terms(text) if term.lower() not in no_items)
    )


def joined(if_empty: str = "") -> PlainSerializer:
    return PlainSerializer(lambda items: ", ".join(map(str, items)) or if_empty)


def _terms(text: str) -> list[str]:
    return [term.strip() for term in text.split(",") if term.strip()]


def _unambiguous(text: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", text):
        thousands, fraction = text.replace(".", ""), f"{float(text):g}"
        raise ValueError(f"{text!r} can be read in two ways; write {thousands} or {fraction}")
    return text


def _server_name(name: str) -> str:
    if not name.strip():
        raise ValueError("must not be empty")
    if len(name.encode(errors="replace")) > MAX_NAME_BYTES:
        raise ValueError(f"must be at most {MAX_NAME_BYTES} bytes of UTF-8")
    return printable_line(name)


def _interfaces(text: str) -> tuple[str, ...]:
    if _terms(text.lower()) == ["all"]:
        return ()
    return tuple(dict.fromkeys(_numeric_address(term) for term in _terms(text)))


def _numeric_address(text: str) -> str:
    try:
        return str(ip_address(text.removeprefix("[").removesuffix("]")))
    except ValueError:
        raise ValueError(
            f"{text!r} is not a numeric address; write all, or a list such as 127.0.0.1, ::1"
        ) from None


def _anchored(path: Path, info: ValidationInfo) -> Path:
    """Make a path absolute. The context maps each key to the folder that it is relative to."""
    require_printable(str(path))
    folder: Path = (info.context or {}).get(info.field_name, Path())
    try:
        return (folder / path.expanduser()).resolve()
    except (OSError, RuntimeError) as error:
        raise ValueError(f"{path}: {error}") from None


def _existing_folder(path: Path) -> Path:
    try:
        next(path.iterdir(), None)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    return path


def _database_url(url: str, info: ValidationInfo) -> str:
    # The message leaves the value out: there is no telling where a malformed URL's password is.
    if not re.match(r"[a-z][\w+]*://", url):
        raise ValueError("must be a URL, such as sqlite:///linbound.db")
    if url.startswith(_SQLITE_PREFIX):
        return f"{_SQLITE_PREFIX}{_anchored(Path(url.removeprefix(_SQLITE_PREFIX)), info)}"
    return url


_WHOLE = from_text(whole_number)
_Number = Annotated[
    float, Field(allow_inf_nan=False), PlainSerializer(lambda value: str(value).removesuffix(".0"))
]
_Path = Annotated[Path, AfterValidator(_anchored)]

Integer = Annotated[int, _WHOLE]
Count = Annotated[int, Field(ge=1), _WHOLE]
CountOrZero = Annotated[int, Field(ge=0), _WHOLE]
Level = Annotated[int, Field(ge=0, le=255), _WHOLE]
Seconds = Annotated[_Number, Field(gt=0, le=86400), from_text(_unambiguous)]
Factor = Annotated[_Number, Field(ge=0, le=100)]
Port = Annotated[
    Annotated[int, Field(ge=0, le=65535), _WHOLE] | None, none_if("off"), none_as("off")
]
RemotePort = Annotated[
    Annotated[int, Field(ge=1, le=65535), _WHOLE] | None, none_if("off"), none_as("off")
]
ServerName = Annotated[str, AfterValidator(_server_name)]
Interfaces = Annotated[tuple[str, ...], from_text(_interfaces), joined("all")]
Addresses = Annotated[InstanceOf[AddressSet], from_text(AddressSet.parse), PlainSerializer(str)]
InheritedAddresses = Annotated[Addresses | None, none_if(""), none_as("")]
StateDirectory = Annotated[_Path, from_text(lambda text: text or default_state_dir())]
OptionalFile = Annotated[_Path | None, none_if("", "none"), none_as("none")]
OptionalFolder = Annotated[
    Annotated[_Path, AfterValidator(_existing_folder)] | None,
    none_if("", "none"),
    none_as("none"),
]
DatabaseURL = Annotated[
    Annotated[str, AfterValidator(_database_url)] | None,
    none_if(""),
    PlainSerializer(lambda url: hide_password(url or "")),
]
