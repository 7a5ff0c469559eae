"""The settings in netgame.ini, and the map file that they may name."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from linbound.config import values
from linbound.netgame.rules import new_board
from linbound.service import Port, ServiceSettings, TLSPort

DEFAULT_PORT = 45012
MIN_TURN_MS, MAX_TURN_MS = 15, 1000
_MAP_SIDE = 10
_MAX_MAP_CHARACTERS = 4096


def read_map(path: Path) -> list[str]:
    """Ten rows of `.` and `#`, or raise ValueError with the file, the line and the cause."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_MAX_MAP_CHARACTERS + 1)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ValueError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if len(text) > _MAX_MAP_CHARACTERS:
        raise ValueError(f"{path}: too long for a map of ten lines of ten tiles")
    rows: list[str] = []
    last_line = 0
    for line, row in enumerate(map(str.strip, text.split("\n")), 1):
        if row:
            if cause := _fault(row, len(rows)):
                raise ValueError(f"{path}: line {line}: {cause}")
            rows.append(row)
            last_line = line
    if len(rows) < _MAP_SIDE:
        raise ValueError(f"{path}: line {last_line + 1}: the map ends after {len(rows)} of 10 rows")
    return rows


def _fault(row: str, rows_above: int) -> str | None:
    if stray := re.search("[^.#]", row):
        return f"{stray[0]!r} is not a tile; write . for a free one and # for a solid one"
    if len(row) != _MAP_SIDE:
        return f"a row has 10 tiles, not {len(row)}"
    return "a map has only 10 rows" if rows_above == _MAP_SIDE else None


class NetgameSettings(ServiceSettings):
    """netgame, a rocket arena."""

    file = "netgame.ini"

    port: Port = DEFAULT_PORT
    tls_port: TLSPort = DEFAULT_PORT
    turn_ms: Annotated[values.Count, Field(ge=MIN_TURN_MS, le=MAX_TURN_MS)] = Field(
        default=200, description=f"Milliseconds a turn, from {MIN_TURN_MS} to {MAX_TURN_MS}."
    )
    sync: Annotated[
        Literal["immediate", "rollback", "lockstep"],
        BeforeValidator(lambda mode: str(mode).lower()),
    ] = Field(
        default="immediate",
        description="When an action applies. `immediate`: in the player's next free turn. "
        "`rollback`: in the turn it was meant for, and the turns since are replayed. `lockstep`: "
        "a turn waits for every player's action.",
    )
    lockstep_wait_ms: Annotated[values.Count, Field(le=2000)] = Field(
        default=500,
        description="How much longer than `turn_ms` a lockstep turn may wait, up to 2000.",
    )
    boards: Annotated[values.Count, Field(le=4096)] = Field(
        default=1, description="Boards of 16 players, up to 4096. Newcomers fill them in order."
    )
    max_spectators: values.Count = Field(
        default=256, description="How many clients may watch without holding an id."
    )
    map: values.OptionalFile = Field(
        default=None,
        description="A file of ten lines of ten `.` (free) or `#` (solid), or `none` for the "
        "built-in map.",
    )

    @field_validator("map")
    @classmethod
    def _holds_a_map(cls, path: Path | None) -> Path | None:
        if path is not None:
            read_map(path)
        return path

    def board(self) -> bytes:
        """The empty board that these settings ask for."""
        return new_board() if self.map is None else new_board(read_map(self.map))
