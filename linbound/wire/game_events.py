"""What the server says about games other than the artillery game, whose views are JSON."""

import json
from collections.abc import Iterator
from typing import Any

from linbound.wire.codes import Code
from linbound.wire.envelope import SERVER, encode_payload
from linbound.wire.event import Event

_PIECE_BYTES = 900


class GameInfo(Event, code=Code.GAMES):
    """A game that rooms can play.

    `tick_ms` is 0 unless it is played in real time. Players may join a match of a game that is
    `open` while it is under way.
    """

    id: str
    title: str
    min_seats: int
    max_seats: int
    rated: bool
    computers: bool
    tick_ms: int
    open: bool

    @property
    def seats(self) -> range:
        return range(self.min_seats, self.max_seats + 1)


class GameSettings(Event, code=Code.GAME_SETTINGS):
    """Takes the place of `RoomSettings`. `options` is a JSON object of the owner's choices."""

    game: str
    min_seats: int
    max_seats: int
    options: str


class GameInvitation(Event, code=Code.GAME_INVITATION):
    """Takes the place of `RoomInvitation`."""

    inviter: str
    room: int
    room_name: str
    world: str
    game: str


class View(Event, code=Code.VIEW):
    """One of the `count` pieces of a JSON object. Join the pieces' `data` in order of `index`.

    The part is `rules`, `private` or `public`. Each replaces the part of the same name that has a
    lower `number`. In a real-time match, views have ID 0 and may be lost or come out of order.
    """

    part: str
    number: int
    index: int
    count: int
    data: str

    def encode(self) -> bytes:
        # The general way takes three times as long. JSON never holds the separator.
        content = f"{self.part}\x03{self.number}\x03{self.index}\x03{self.count}\x03{self.data}"
        return encode_payload(self.code, content.encode(), SERVER)


def split_view(part: str, number: int, document: str) -> list[View]:
    """Cut JSON text into pieces that each fit a message."""
    if len(data := document.encode()) <= _PIECE_BYTES:
        return [View(part, number, 0, 1, document)]
    pieces = list(_pieces(data))
    return [View(part, number, index, len(pieces), data) for index, data in enumerate(pieces)]


def _pieces(data: bytes) -> Iterator[str]:
    start = 0
    while start < len(data):
        piece = data[start : start + _PIECE_BYTES].decode(errors="ignore")  # Drops a cut letter.
        start += len(piece.encode())
        yield piece


class ViewJoiner:
    """Joins the pieces of one match's views, and passes over those that are out of date."""

    def __init__(self) -> None:
        self._whole: dict[str, int] = {}
        self._pieces: dict[str, tuple[int, dict[int, str]]] = {}

    def add(self, view: View) -> dict[str, Any] | None:
        """Return the part that this piece completes, if it does."""
        number, pieces = self._pieces.get(view.part, (view.number, {}))
        if view.number < number or view.number <= self._whole.get(view.part, -1):
            return None
        pieces = pieces if view.number == number else {}
        pieces[view.index] = view.data
        self._pieces[view.part] = view.number, pieces
        if len(pieces) < view.count:
            return None
        del self._pieces[view.part]
        self._whole[view.part] = view.number
        document: dict[str, Any] = json.loads("".join(pieces[index] for index in sorted(pieces)))
        return document
