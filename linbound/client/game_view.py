"""What a client knows of a match whose game sends its state as JSON."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from linbound.wire.game_events import View, ViewJoiner


class Move(TypedDict):
    """Something that a player may do now: `act(move["verb"], **move["arguments"])`."""

    verb: str
    arguments: dict[str, str]


@dataclass(kw_only=True)
class GameView:
    """The latest whole view. `number` rises with each, and is None until the first.

    `players` has the login for each of the game's own ids, which `player`, `waiting` and `places`
    use. `seconds` is the time that was left when the view was sent.
    """

    number: int | None = None
    visible: Any = None
    text: str = ""
    players: dict[str, str] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)
    seconds: float | None = None
    places: dict[str, int] = field(default_factory=dict)
    player: str | None = None
    private: Any = None
    moves: list[Move] = field(default_factory=list)
    _joiner: ViewJoiner = field(default_factory=ViewJoiner, repr=False, compare=False)
    _held: dict[str, Any] | None = field(default=None, repr=False, compare=False)

    def _add_piece(self, piece: View) -> None:
        if (part := self._joiner.add(piece)) is None:
            return
        if piece.part == "private":
            self._held = part
        elif piece.part == "public":
            self.number, self.visible, self.text = piece.number, part["visible"], part["text"]
            self.players = {each["id"]: each["login"] for each in part["players"]}
            self.waiting, self.seconds = part["waiting"], part["seconds"]
            self.places = part.get("places") or {}
        # A private part waits for its public one, so that moves never belong to another board.
        if self._held is not None and self.number is not None and piece.number <= self.number:
            own, self._held = self._held, None
            self.player, self.private, self.moves = own["player"], own["private"], own["moves"]
