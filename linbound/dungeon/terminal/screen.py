"""Dungeon Escape in a terminal: the picture and the keys."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from linbound.cli.keyboard import key_presses
from linbound.config.errors import printable
from linbound.dungeon import picture
from linbound.game import State
from linbound.matrix.client import GameRoom

_FRAME_SECONDS = 1 / 20
# After this long without a new board, a key is taken again.
_ANSWER_SECONDS = 10
_QUIT_KEYS = ("q", "c-c", "c-d")
_START = {"verb": "start", "game": "dungeon"}
_ACTIONS = {
    key: {"verb": "move", "direction": direction}
    for keys in (("up", "down", "left", "right"), "wsad")
    for key, direction in zip(keys, ("up", "down", "left", "right"), strict=True)
} | {"g": {"verb": "pickup"}, " ": {"verb": "attack"}}
_HELP = "arrows, WASD  move    g  pick up gold    space  attack    q  quit"
_COLOURS = (39, 213, 51, 141, 216, 75, 175, 187)
_FLOOR = "on color(234)"
_TERRAIN = {
    picture.WALL_TILE: ("####", "color(242) on color(240)"),
    picture.GOLD_TILE: (" $$ ", f"bold color(220) {_FLOOR}"),
    picture.FLOOR_TILE: (" .  ", f"color(240) {_FLOOR}"),
    picture.EXIT_TILE: (" [] ", "bold color(16) on color(220)"),
}

_Text = Annotated[str, AfterValidator(printable)]


class _Position(BaseModel):
    x: int
    y: int


class _Character(BaseModel):
    id: str
    name: _Text
    direction: Literal["up", "down", "left", "right"]
    health: int = Field(ge=0, le=picture.FULL_HEALTH)
    position: _Position
    gold: int = 0
    status: _Text = "playing"


class _Dungeon(BaseModel):
    """What is drawn, checked and made printable, since the bot may be anyone's."""

    map: list[str]
    characters: list[_Character] = Field(max_length=9)
    current_player: str | None
    turn: int = 0
    exit: _Position | None = None
    rounds_left: int | None = None
    over: bool = False
    winners: list[str] = Field(default_factory=list)


class Seat:
    """What one player sees, and which keys mean something now."""

    def __init__(self, player: str) -> None:
        self.player = player
        self.dungeon: State | None = None
        self.absence = "Looking for the game."
        self.busy_until = 0.0

    def show(self, content: State) -> None:
        """Take in the content of the bot's newest `m.room.game`."""
        self.dungeon, self.busy_until = None, 0
        self.absence = "Another game was last played here." if content else "There is no game yet."
        with suppress(ValidationError):
            self.dungeon = _Dungeon.model_validate(content.get("visible_state")).model_dump()

    def action_for(self, key: str) -> State | None:
        """Return what a key does, if the bot would take it."""
        if self.dungeon is None or self.dungeon["over"] or self._status in (None, "away"):
            if key != "c-m":
                return None
            return _ACTIONS["g"] if self._status == "away" and not self._over else _START
        return _ACTIONS.get(key) if self.dungeon["current_player"] == self.player else None

    def advice(self) -> Text:
        """What the player can do now."""
        if self.dungeon is None:
            return Text(f"{self.absence} Press Enter to start Dungeon Escape.")
        if self._over:
            return Text("Press Enter to play again.")
        if self.dungeon["current_player"] == self.player:
            return Text("Your turn!", "bold green")
        hints = {None: " Press Enter to join.", "away": " Press Enter to come back."}
        return Text(picture.whose_turn(self.dungeon) + hints.get(self._status, ""))

    @property
    def _over(self) -> bool:
        return bool(self.dungeon and self.dungeon["over"])

    @property
    def _status(self) -> str | None:
        characters = self.dungeon["characters"] if self.dungeon else []
        return next((each["status"] for each in characters if each["id"] == self.player), None)


async def play(reactor: Any, room: GameRoom, player: str, bot: str) -> None:
    """Draw the game and send actions until the player quits."""
    seat, console, shown = Seat(player), Console(), None
    endings: list[Failure | None] = []
    tasks: list[Deferred[None]] = []

    def begin(work: Any) -> None:
        tasks[:] = [task for task in tasks if not task.called]
        tasks.append(Deferred.fromCoroutine(work).addErrback(endings.append))

    def pressed(key: str) -> None:
        action, now = seat.action_for(key.lower()), reactor.seconds()
        if key.lower() in _QUIT_KEYS:
            endings.append(None)
        elif action and now >= seat.busy_until and not room.trouble:
            # One action a board, so that a held key does not spend turns unseen.
            seat.busy_until = now + _ANSWER_SECONDS
            begin(room.act(action))

    with (
        key_presses(reactor, pressed),
        Live(console=console, screen=True, auto_refresh=False) as live,
    ):
        begin(room.follow(seat.show))
        try:
            while not endings:
                busy = reactor.seconds() < seat.busy_until
                waiting = room.trouble or printable(f"Waiting for {bot}") * busy
                if shown != (frame := (seat.dungeon, seat.absence, waiting, console.size)):
                    shown = frame
                    live.update(draw(seat, waiting, console.encoding), refresh=True)
                await deferLater(reactor, _FRAME_SECONDS)
        finally:
            for task in tasks:
                task.cancel()
    if endings[0] is not None:
        endings[0].raiseException()


def draw(seat: Seat, waiting: str, encoding: str) -> RenderableType:
    """The whole screen, in what the terminal's encoding can spell."""
    lines = [Text("Dungeon Escape", "bold"), Text()]
    if dungeon := seat.dungeon:
        lines[0].append(f"   Turn {dungeon['turn'] + 1}", "not bold dim")
        styles = [
            f"bold color(16) on color({46 if each['id'] == seat.player else _COLOURS[number % 8]})"
            for number, each in enumerate(dungeon["characters"])
        ]
        for row in picture.tiles(dungeon):
            cells = (_TERRAIN.get(tile) or (f" {tile} ", styles[int(tile[0]) - 1]) for tile in row)
            lines.append(Text.assemble(*cells))
        lines.append(Text())
        for number, (each, style) in enumerate(zip(dungeon["characters"], styles, strict=True), 1):
            remarks = " (you)" * (each["id"] == seat.player) + picture.remark(dungeon, each)
            lines.append(_roster_line(number, each, style, remarks))
        lines += [Text(), Text(picture.headline(dungeon), "bold" if dungeon["over"] else "")]
    lines += [Text(waiting, "yellow") if waiting else seat.advice(), Text(), Text(_HELP, "dim")]
    for line in lines:
        line.plain = line.plain.encode(encoding, "replace").decode(encoding)
    return Group(*lines)


def _roster_line(number: int, character: State, style: str, remarks: str) -> Text:
    health = character["health"]
    return Text.assemble(
        (f" {picture.badge(number, character)} ", style),
        (f" {'=' * health:.<{picture.FULL_HEALTH}} {health:2}", "green" if health > 3 else "red"),
        (f"  ${character['gold']}  ", "color(220)"),
        character["name"] + remarks,
    )
