"""Paints a scene's battlefield as a small picture. It does no I/O."""

from functools import lru_cache
from math import cos, radians, sin

from PIL import Image, ImageChops, ImageDraw, ImageOps

from linbound.battle.terminal.scenes import MobileView, Scene
from linbound.battle.terrain import Mask, Point

Size = tuple[int, int]

TEAM_COLOURS = {
    "A": "#ff5f5f",
    "B": "#5fd7ff",
    "C": "#5fd75f",
    "D": "#d787ff",
    "E": "#ffaf5f",
    "F": "#5fd7af",
    "G": "#ff87d7",
    "H": "#ffff5f",
}
TEAM_NAMES = {
    "A": "Red",
    "B": "Blue",
    "C": "Green",
    "D": "Purple",
    "E": "Orange",
    "F": "Teal",
    "G": "Pink",
    "H": "Yellow",
}

_WEATHER_COLOURS = {
    "hurricane": (150, 255, 220),
    "thunder": (255, 240, 90),
    "mirror": (220, 230, 255),
    "force": (255, 120, 60),
}
_DETAIL = 4  # The landscape is painted this much larger and then reduced, for smooth edges.
_TANK = (" ### ", "#####", "ooooo")
_SMALL_TANK = (" # ", "###")
_WIDTH_FOR_LARGE_TANKS = 110


def locate(scene: Scene, size: Size, point: Point) -> Point:
    """The pixel of the picture that holds a point of the map."""
    return point[0] * size[0] // scene.mask.width, point[1] * size[1] // scene.mask.height


def paint(scene: Scene, size: Size, shaded: bool) -> Image.Image:
    """The whole map, squeezed to a size. Shading needs more than a terminal's 256 colours."""
    craters = tuple((crater.x, crater.y, crater.radius) for crater in scene.craters)
    picture = _landscape(scene.mask, craters, size, shaded).copy()
    pen = ImageDraw.Draw(picture, "RGBA")
    _paint_fixtures(pen, scene, size)
    for steps, point in enumerate(reversed(scene.trail)):
        pen.point(locate(scene, size, point), (255, 226, 170, max(70, 220 - 18 * steps)))
    for point in scene.sight:
        pen.point(locate(scene, size, point), "#ffffff")
    for mobile in scene.mobiles.values():
        sprite = _TANK if size[0] >= _WIDTH_FOR_LARGE_TANKS else _SMALL_TANK
        _paint_tank(pen, mobile, locate(scene, size, (mobile.x, mobile.y)), sprite)
    for point in scene.shells:
        x, y = locate(scene, size, point)
        pen.point((x, max(y, 0)), "white" if y >= 0 else "#ffaf5f")  # Above the map, a marker.
    for crater, age in scene.blasts:
        x, y = locate(scene, size, (crater.x, crater.y))
        reach = max(2.5, 2 * crater.radius * size[0] / scene.mask.width) * (0.5 + age / 2)
        for share, colour in (1, (255, 90, 30)), (0.7, (255, 190, 60)), (0.35, (255, 255, 230)):
            pen.circle((x, y), round(reach * share), (*colour, round(255 * (1 - age**2))))
    return picture


def _paint_fixtures(pen: ImageDraw.ImageDraw, scene: Scene, size: Size) -> None:
    for kind, left, right in scene.weather:
        corners = locate(scene, size, (left, 0)), locate(scene, size, (right, scene.mask.height))
        pen.rectangle(corners, (*_WEATHER_COLOURS.get(kind, (255, 255, 255)), 50))
    for target in scene.targets:
        centre = locate(scene, size, (target.x, target.y))
        pen.circle(centre, 1, "#ffff87" if target.value > 0 else "#af0000")
    for drop in scene.drops.values():
        x, y = locate(scene, size, (drop.x, drop.y))
        pen.line([(x, y - 1), (x + 1, y - 1)], "#ffafff")


def _paint_tank(
    pen: ImageDraw.ImageDraw, mobile: MobileView, at: Point, rows: tuple[str, ...]
) -> None:
    colour = TEAM_COLOURS[mobile.team] if mobile.life else "#6c6c6c"
    x, top = at[0], at[1] - len(rows) + 1
    if mobile.life:
        length, angle = len(rows) - 0.4, radians(mobile.angle)
        muzzle = x + round(length * cos(angle)), top - round(length * sin(angle) * 0.8)
        pen.line([(x, top), muzzle], "#e4e4e4")
    for y, row in enumerate(rows, top):
        for column, part in enumerate(row, x - len(row) // 2):
            if part != " ":
                pen.point((column, y), colour if part == "#" else "#26262e")


@lru_cache(maxsize=2)
def _landscape(
    mask: Mask, craters: tuple[tuple[int, int, int], ...], size: Size, shaded: bool
) -> Image.Image:
    canvas = size[0] * _DETAIL, size[1] * _DETAIL
    ground = Image.frombytes("1", (mask.width, mask.height), mask.bits)

    def without_craters(spread: float) -> Image.Image:
        left = ground.convert("L")
        for x, y, radius in craters:
            ImageDraw.Draw(left).circle((x, y), radius * spread, 0)
        return left.resize(canvas, Image.Resampling.BOX)

    def covered(depth: int) -> Image.Image:
        """Where there was ground this far above."""
        lowered = Image.new("L", canvas)
        lowered.paste(whole, (0, depth))
        return lowered

    whole = ground.convert("L").resize(canvas, Image.Resampling.BOX)
    if not shaded:
        flat = Image.new("RGB", canvas, "#5faf00")
        flat.paste("#875f00", mask=covered(_DETAIL).convert("1", dither=Image.Dither.NONE))
        flat.paste("#00005f", mask=without_craters(1).point(lambda cover: 255 * (cover < 128)))
        return flat.resize(size, Image.Resampling.NEAREST)
    height = Image.linear_gradient("L").resize(canvas)
    sky = ImageOps.colorize(height, "#0d1233", "#e8906a", "#4b3f7e", midpoint=110, whitepoint=215)
    land = Image.new("RGB", canvas, "#6fbf4a")
    land.paste("#8a6238", mask=covered(_DETAIL * 5 // 4))
    land.paste(ImageOps.colorize(height, "#9a7045", "#38261c"), mask=covered(_DETAIL * 4))
    land.paste("#2a1c18", mask=ImageChops.subtract(whole, without_craters(1.35)))
    return Image.composite(land, sky, without_craters(1)).reduce(_DETAIL)
