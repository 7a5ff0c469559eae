"""Dungeon Escape in a terminal: the picture and the keys."""

from contextlib import suppress
from typing import Annotated, Any, Literal, NoReturn

from pydantic import AfterValidator, BaseModel, Field, ValidationError
from rich.console import Group, RenderableType
from rich.text import Text
from twisted.internet.defer import DeferredQueue

from linbound.cli.terminal import play_in_terminal
from linbound.config.errors import printable
from linbound.dungeon import picture
from linbound.game import State
from linbound.matrix.client import GameRoom

# After this long without a new board, a key is taken again.
_ANSWER_SECONDS = 10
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


class Adventurer:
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
    view = Adventurer(player)
    actions: DeferredQueue[State] = DeferredQueue()

    def press(key: str) -> None:
        action, now = view.action_for(key), reactor.seconds()
        if action and now >= view.busy_until and not room.trouble:
            # One action a board, so that a held key does not spend turns unseen.
            view.busy_until = now + _ANSWER_SECONDS
            actions.put(action)

    async def send_actions() -> NoReturn:
        while True:
            await room.act(await actions.get())

    def waiting() -> str:
        busy = reactor.seconds() < view.busy_until
        return room.trouble or (printable(f"Waiting for {bot}") if busy else "")

    await play_in_terminal(
        reactor,
        press,
        lambda: (view.dungeon, view.absence, waiting()),
        lambda console: draw(view, waiting(), console.encoding),
        lambda: room.follow(view.show),
        send_actions,
    )


def draw(view: Adventurer, waiting: str, encoding: str) -> RenderableType:
    """The whole screen, in what the terminal's encoding can spell."""
    lines = [Text("Dungeon Escape", "bold"), Text()]
    if dungeon := view.dungeon:
        lines[0].append(f"   Turn {dungeon['turn'] + 1}", "not bold dim")
        styles = [
            f"bold color(16) on color({46 if each['id'] == view.player else _COLOURS[number % 8]})"
            for number, each in enumerate(dungeon["characters"])
        ]
        for row in picture.tiles(dungeon):
            cells = (_TERRAIN.get(tile) or (f" {tile} ", styles[int(tile[0]) - 1]) for tile in row)
            lines.append(Text.assemble(*cells))
        lines.append(Text())
        for number, (each, style) in enumerate(zip(dungeon["characters"], styles, strict=True), 1):
            remarks = " (you)" * (each["id"] == view.player) + picture.remark(dungeon, each)
            lines.append(_roster_line(number, each, style, remarks))
        lines += [Text(), Text(picture.headline(dungeon), "bold" if dungeon["over"] else "")]
    lines += [Text(waiting, "yellow") if waiting else view.advice(), Text(), Text(_HELP, "dim")]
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
