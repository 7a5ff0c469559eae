"""Draws the built-in map. Run `python -m tools.draw_maps` from the project's root."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import cos, pi, sin, tau
from pathlib import Path
from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from linbound.maps.loading import BUILT_IN

WIDTH, HEIGHT = SIZE = 1800, 1000
SKY = "#8ecbf0"

PALETTE = {
    "air": SKY,
    "outline": "#33232b",
    "shade": "#553a3a",
    "clay": "#a8683f",
    "sand": "#c08650",
    "loam": "#8f5638",
    "rust": "#9b5e3b",
    "slate": "#6b5a63",
    "deep slate": "#584a57",
    "stone": "#8d8590",
    "stone light": "#b9b2b6",
    "soil": "#6b412f",
    "grass dark": "#2f7d3b",
    "grass": "#57ad43",
    "grass light": "#a3dc5c",
    "crystal": "#4cc9d8",
    "crystal light": "#c9f7f5",
}
INK = {name: index for index, name in enumerate(PALETTE)}

DESCRIPTION = f"""\
<?xml version="1.0" encoding="utf-8"?>
<resources>
  <name>Highlands</name>
  <sides>2</sides>
  <background_color>{SKY}</background_color>
  <surface name="mapA" file="a.png"/>
  <surface name="mapB" file="b.png"/>
</resources>
"""

Curve = Callable[[int], float]


@dataclass(frozen=True)
class Land:
    """A body of ground between two lines, each given as (x, y) from left to right."""

    top: Sequence[tuple[int, int]]
    bottom: Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Side:
    """The lands of one side, the caves cut out of them, and the seed of their details."""

    lands: Sequence[Land]
    caves: Sequence[Land]
    seed: int


def island(left: int, right: int, y: int, depth: int) -> Land:
    """A level top over a hanging root of rock."""
    span = right - left
    top = [(0, 12), (0.15, 0), (0.45, -8), (0.8, -1), (1, 12)]
    root = [(0, 0.25), (0.2, 0.55), (0.3, 0.5), (0.5, 1), (0.66, 0.6), (0.76, 0.66), (1, 0.25)]
    return Land(
        [(left + round(span * along), y + rise) for along, rise in top],
        [(left + round(span * along), y + round(depth * down)) for along, down in root],
    )


# fmt: off
SIDES = {
    "a": Side(
        lands=[
            Land(
                [(0, 560), (150, 535), (330, 600), (520, 615), (680, 665), (900, 590),
                 (1120, 665), (1290, 610), (1470, 600), (1650, 530), (WIDTH, 565)],
                [(0, 1100), (WIDTH, 1100)],
            ),
            island(770, 1030, 300, 130),
        ],
        caves=[
            Land([(640, 830), (760, 770), (900, 725), (1050, 775), (1170, 820)],
                 [(640, 835), (740, 872), (920, 885), (1080, 868), (1170, 825)]),
        ],
        seed=1,
    ),
    "b": Side(
        lands=[
            Land([(50, 560), (170, 515), (360, 560), (540, 590), (700, 615)],
                 [(50, 620), (170, 790), (250, 810), (380, 950), (500, 840), (570, 820),
                  (700, 670)]),
            Land([(1100, 615), (1260, 585), (1440, 565), (1620, 515), (1750, 560)],
                 [(1100, 670), (1220, 810), (1300, 835), (1430, 945), (1560, 805), (1630, 790),
                  (1750, 620)]),
            island(760, 1040, 720, 170),
            island(800, 1000, 330, 110),
        ],
        caves=[],
        seed=2,
    ),
}
# fmt: on


def ripple(random: Random, height: float, wavelength: float) -> Curve:
    """A few waves added up, so that no line looks ruled."""
    waves = [(random.uniform(0, tau), random.uniform(0.8, 1.2) * 2.3**n) for n in range(3)]
    return lambda x: sum(
        height / pitch * sin(phase + tau * pitch * x / wavelength) for phase, pitch in waves
    )


def trace(knots: Sequence[tuple[int, int]], roughness: Curve) -> list[tuple[float, float]]:
    """A point for each column of a line that eases from knot to knot."""
    return [
        (x, y0 + (y1 - y0) * (1 - cos(pi * (x - x0) / (x1 - x0))) / 2 + roughness(x))
        for (x0, y0), (x1, y1) in pairwise(knots)
        for x in range(x0, x1)
    ]


def silhouette(side: Side, random: Random) -> Image.Image:
    """White where there is ground."""
    shape = Image.new("L", SIZE)
    pen = ImageDraw.Draw(shape)
    for bodies, fill, top_roughness in (side.lands, 255, 3), (side.caves, 0, 9):
        for body in bodies:
            top = trace(body.top, ripple(random, top_roughness, 130))
            bottom = trace(body.bottom, ripple(random, 8, 70 if fill else 200))
            pen.polygon(top + bottom[::-1], fill=fill)
    return shape.filter(ImageFilter.GaussianBlur(5)).point(lambda level: 255 * (level > 127))


def rock(random: Random) -> Image.Image:
    """Strata with stones and crystals in them, over the whole picture."""
    picture = Image.new("P", SIZE, INK["clay"])
    pen = ImageDraw.Draw(picture)
    fold = ripple(random, 22, 900)
    y = 250
    while y < HEIGHT:
        for ink in ("sand", "clay", "loam", "rust") if y < 780 else ("slate", "deep slate"):
            wobble = ripple(random, 5, 260)
            line = [(x, y + fold(x) + wobble(x)) for x in range(0, WIDTH + 1, 6)]
            pen.polygon([*line, SIZE, (0, HEIGHT)], fill=INK[ink])
            y += random.randint(16, 42)
    for _ in range(520):
        x, y, r = random.randrange(WIDTH), random.randrange(HEIGHT), random.choice((2, 3, 3, 5, 9))
        pen.ellipse((x - r * 1.4, y - r + 2, x + r * 1.4, y + r + 2), INK["shade"])
        pen.ellipse((x - r * 1.4, y - r, x + r * 1.4, y + r), INK["stone"])
        pen.ellipse((x - r, y - r * 0.8, x + r * 0.4, y), INK["stone light"])
    for _ in range(36):
        x, y, r = random.randrange(WIDTH), random.randrange(820, HEIGHT), random.randint(4, 8)
        facet = [(x, y - 2 * r), (x - r, y), (x, y + 2 * r)]
        pen.polygon([*facet, (x + r, y)], INK["crystal"])
        pen.polygon(facet, INK["crystal light"])
    return picture


def rim(shape: Image.Image, depth: int) -> Image.Image:
    """The ground that lies within about `depth` pixels of the air."""
    return shape.filter(ImageFilter.BoxBlur(depth)).point(lambda level: 255 * (level < 250))


def lay_turf(picture: Image.Image, side: Side, shape: Image.Image, random: Random) -> None:
    """Cover the top of each land with grass, which hangs over the soil in tufts."""
    pen = ImageDraw.Draw(picture)
    tufts = ripple(random, 3, 31)
    for land in side.lands:
        for along, line in trace(land.top, lambda x: 0):
            x, near = int(along), range(int(line) - 12, int(line) + 24)
            top = next((y for y in near if shape.getpixel((x, y))), None)
            if top is not None:
                layers = {"soil": 27 + tufts(x), "grass dark": 19 + tufts(x)}
                layers |= {"grass": 13 + tufts(x + 9) / 2, "grass light": 3}
                for ink, depth in layers.items():
                    pen.line((x, top, x, top + depth), INK[ink])


def draw_side(side: Side) -> Image.Image:
    """One side's ground, as a palette picture whose air is transparent."""
    random = Random(side.seed)
    shape = silhouette(side, random)
    picture = rock(random)
    picture.paste(INK["shade"], mask=rim(shape, 8))
    picture.paste(INK["outline"], mask=rim(shape, 3))
    lay_turf(picture, side, shape, random)
    picture.paste(INK["air"], mask=ImageChops.invert(shape))
    picture.putpalette(bytes.fromhex("".join(PALETTE.values()).replace("#", "")))
    picture.info["transparency"] = INK["air"]
    return picture


def write_map(folder: Path) -> None:
    """Write the map's description and both of its sides."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "map.xml").write_text(DESCRIPTION, encoding="utf-8")
    for name, side in SIDES.items():
        draw_side(side).save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    write_map(BUILT_IN / "highlands")
