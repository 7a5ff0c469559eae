"""Paints a side's ground: rock, then light and shade, then what lies on top."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product
from math import hypot
from random import Random

import numpy as np
from PIL import Image, ImageFilter

from tools.draw_maps.canvas import Canvas, Field
from tools.draw_maps.shapes import Motif, Side, ripple, silhouette

INK = "#2b1b33"


class Ground(Canvas):
    """A canvas that knows where the land is. What is painted on the air is thrown away."""

    def __init__(self, size: tuple[int, int], side: Side) -> None:
        super().__init__(size, INK)
        self.random = Random(side.seed)
        self._side = side
        self._buried = [(x, y, size * 1.5) for _, x, y, size in side.relics]
        self._land = np.asarray(silhouette(size, side, self.random)) > 0
        rows = np.arange(self.height)[:, None]
        # How far each pixel lies below the nearest air above it.
        self._depth = rows - np.maximum.accumulate(np.where(self._land, -999, rows))

    def strata(self, top: int, colours: Sequence[str], thickness: int, fold: int = 22) -> None:
        """Folded bands of rock from `top` down, each with a lit edge."""
        bend = ripple(self.random, fold, 900)
        y, inks = float(top), cycle(colours)
        while y < self.height + 2 * fold:
            wobble = ripple(self.random, 4, 240)
            line = [(x, y + bend(x) + wobble(x)) for x in range(0, self.width + 6, 6)]
            self.below(line, next(inks))
            self.stroke(line, 2.5, "#ffffff24")
            y += thickness * self.random.uniform(0.5, 1.5)

    def masonry(self, cell: tuple[int, int], colours: Sequence[str], joint: str, top: int) -> None:
        """Bevelled blocks that fit together, from about `top` down."""
        number, centre_y = self._cells(*cell)
        within = centre_y > top
        seams = (number != _shifted(number, 1, 0)) | (number != _shifted(number, 0, 1))
        for index, colour in enumerate(colours):
            self.wash(within & (number % len(colours) == index), colour)
        face = _soft(_soft(_soft(seams, 1.4) < 0.09, 3.5) > 0.68, 0.6)
        self.wash(within * (face - _shifted(face, 2, 3)), "#ffffff", 0.24)
        self.wash(within * (face - _shifted(face, -3, -5)), joint, 0.35)
        self.wash(within * (1 - face), joint)

    def scatter(self, motif: Motif, count: int, size: float, rows: range | None = None) -> None:
        """Bury things of about one size, clear of the air and of each other."""
        roomy = _soft(self._land, 8 + size) > 0.98
        for _ in range(count):
            x = self.random.randrange(self.width)
            y = self.random.choice(rows or range(self.height))
            if roomy[y, x] and all(hypot(x - a, y - b) > size + r for a, b, r in self._buried):
                self._buried.append((x, y, size * 1.8))
                motif(self, x, y, size * self.random.uniform(0.6, 1.3))

    def relics(self) -> None:
        """Bury the side's landmarks."""
        for motif, x, y, size in self._side.relics:
            motif(self, x, y, size)

    def shade(self, shadow: str, light: str) -> None:
        """Round the land off, as if lit from the upper left."""
        for right, down in (-16, -38), (-7, -15):
            lit = _soft(_shifted(self._land, right, down), 5) > 0.5
            self.wash(1 - _soft(lit, 0.7), shadow, 0.26)
        self.wash(1 - _soft(_shifted(self._land, 8, 3), 0.7), light, 0.4)

    def cap(self, colours: Sequence[str], depth: int, drip: int, width: int) -> None:
        """Cover what faces up, with a scalloped hem. Colours go from the hem to the highlight."""
        hem, dark, body, light = colours
        phase = np.pi * (np.arange(self.width) + self._along(width * 0.6, width * 6)) / width
        scallops = np.abs(np.sin(phase)) * (drip + self._along(drip * 0.5, width * 4))
        for reach, colour, strength in (
            (depth + scallops + 9, INK, 0.25),
            (depth + scallops + 2, hem, 1),
            (depth + scallops, dark, 1),
            (depth * 0.66 + np.roll(scallops, width // 2) * 0.55, body, 1),
            (depth * 0.3 + self._along(1.2, 40), light, 1),
        ):
            layer = _soft(self._depth < reach, 2) > 0.5
            self.wash(_soft(layer, 0.6), colour, strength)

    def tops(self, spacing: int) -> Iterator[tuple[int, int]]:
        """Fairly level points of the surface, about `spacing` apart."""
        for start in range(10, self.width - spacing - 10, spacing):
            x = start + self.random.randrange(spacing * 2 // 3)
            for y in np.flatnonzero(self._depth[:-30, x] == 1).tolist():
                if self._land[y + 7, x - 9 : x + 10].all() and self._land[y + 29, x]:
                    yield x, y

    def finish(self) -> Image.Image:
        """The land in front of its props, both outlined, with the air transparent."""
        self.wash(_edge(self._land), INK, 0.85)
        land = self.picture()
        land.putalpha(Image.fromarray(self._land))
        props = Canvas(land.size)
        for motif, x, y, size in self._side.props:
            motif(props, x, y, size)
        solid = np.asarray(props.picture().getchannel("A")) > 127
        props.wash(_edge(solid), INK, 0.85)
        behind = props.picture()
        behind.putalpha(Image.fromarray(solid))
        return Image.alpha_composite(behind, land)

    def _along(self, height: float, wavelength: float) -> Field:
        curve = ripple(self.random, height, wavelength)
        return np.array([curve(x) for x in range(self.width)])

    def _cells(self, width: int, height: int) -> tuple[Field, Field]:
        """For each pixel of a Voronoi pattern: its cell's random number, and its centre's row."""
        generator = np.random.default_rng(self.random.getrandbits(32))
        grid = (self.height // height + 3, self.width // width + 3)
        seeds = np.indices(grid) - 1 + generator.uniform(0.12, 0.88, (2, *grid))
        seeds[1, ::2] += 0.3
        y, x = np.arange(self.height) / height, np.arange(self.width) / width
        nearest = np.full(self._land.shape, np.inf)
        owner = np.zeros(nearest.shape, int)
        for down, right in product(range(3), repeat=2):
            cell = (y.astype(int)[:, None] + down) * grid[1] + x.astype(int) + right
            distance = (seeds[0].take(cell) - y[:, None]) ** 2 + (seeds[1].take(cell) - x) ** 2
            owner = np.where(distance < nearest, cell, owner)
            nearest = np.minimum(nearest, distance)
        return generator.integers(10**6, size=grid).take(owner), seeds[0].take(owner) * height


def _soft(cover: Field, radius: float) -> Field:
    picture = Image.fromarray(cover).convert("L").filter(ImageFilter.GaussianBlur(radius))
    return np.asarray(picture, np.float32) / 255


def _shifted(field: Field, right: int, down: int) -> Field:
    reach = max(abs(right), abs(down))
    height, width = field.shape
    return np.pad(field, reach, "edge")[reach - down :, reach - right :][:height, :width]


def _edge(solid: Field) -> Field:
    """The air, and a line about two pixels wide inside the ground."""
    return (0.97 - _soft(solid, 1.8)) * 8
