"""The outline of a side's ground."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import cos, pi, sin, tau
from random import Random

from PIL import Image, ImageDraw, ImageFilter

from tools.draw_maps.canvas import Canvas, Spot

Curve = Callable[[float], float]
Knots = Sequence[tuple[int, int]]
# Paints something at (x, y), at a size.
Motif = Callable[[Canvas, float, float, float], None]


@dataclass(frozen=True)
class Land:
    """A body between two lines, each given as (x, y) from left to right."""

    top: Knots
    bottom: Knots


@dataclass(frozen=True)
class Side:
    """Lands, the caves cut out of them, and the seed of their details.

    `props` stand out of the lands and are ground too; `relics` are painted within them.
    """

    lands: Sequence[Land]
    caves: Sequence[Land]
    seed: int
    props: Sequence[tuple[Motif, int, int, int]] = ()
    relics: Sequence[tuple[Motif, int, int, int]] = ()


def bedrock(top: Knots) -> Land:
    """Land that goes down past the bottom of the map."""
    return Land(top, [(top[0][0], 2000), (top[-1][0], 2000)])


def island(left: int, right: int, y: int, depth: int) -> Land:
    """A level top over a hanging root of rock."""
    span = right - left
    top = [(0, 12), (0.15, 0), (0.45, -8), (0.8, -1), (1, 12)]
    root = [(0, 0.25), (0.2, 0.55), (0.3, 0.5), (0.5, 1), (0.66, 0.6), (0.76, 0.66), (1, 0.25)]
    return Land(
        [(left + round(span * along), y + rise) for along, rise in top],
        [(left + round(span * along), y + round(depth * down)) for along, down in root],
    )


def arch(left: int, right: int, top: int, floor: int) -> Land:
    """A round-headed opening over a slightly hollow floor."""
    middle, half = (left + right) / 2, (right - left) / 2
    turns = [pi * step / 40 for step in range(41)]
    columns = {round(middle - half * cos(turn)): sin(turn) for turn in turns}
    return Land(
        [(x, round(floor - (floor - top) * rise)) for x, rise in columns.items()],
        [(left, floor), (round(middle), floor + 14), (right, floor)],
    )


def ripple(random: Random, height: float, wavelength: float) -> Curve:
    """A few waves added up, so that no line looks ruled."""
    waves = [(random.uniform(0, tau), random.uniform(0.8, 1.2) * 2.3**n) for n in range(3)]
    return lambda x: sum(
        height / pitch * sin(phase + tau * pitch * x / wavelength) for phase, pitch in waves
    )


def trace(knots: Knots, roughness: Curve) -> list[Spot]:
    """A point for each column of a line that eases from knot to knot."""
    return [
        (x, y0 + (y1 - y0) * (1 - cos(pi * (x - x0) / (x1 - x0))) / 2 + roughness(x))
        for (x0, y0), (x1, y1) in pairwise(knots)
        for x in range(x0, x1)
    ]


def silhouette(size: tuple[int, int], side: Side, random: Random) -> Image.Image:
    """White where there is land."""
    shape = Image.new("L", size)
    pen = ImageDraw.Draw(shape)
    for bodies, fill, top_roughness in (side.lands, 255, 3), (side.caves, 0, 9):
        for body in bodies:
            top = trace(body.top, ripple(random, top_roughness, 130))
            bottom = trace(body.bottom, ripple(random, 8, 70 if fill else 200))
            pen.polygon(top + bottom[::-1], fill=fill)
    return shape.filter(ImageFilter.GaussianBlur(5)).point(lambda level: 255 * (level > 127))
