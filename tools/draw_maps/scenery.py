"""Skies and distant land, for backgrounds."""

from collections.abc import Sequence
from math import pi, sin
from random import Random

from tools.draw_maps.canvas import Canvas, mix
from tools.draw_maps.shapes import Curve, ripple


def sky(canvas: Canvas, colours: Sequence[str], horizon: int) -> None:
    """Blend through the colours from the top to the horizon."""
    for y in range(0, horizon, 4):
        index, share = divmod(y / horizon * (len(colours) - 1), 1)
        colour = mix(colours[int(index)], colours[int(index) + 1], share)
        canvas.below([(0, y), (canvas.width, y)], colour)


def sun(canvas: Canvas, x: int, y: int, radius: int, colour: str) -> None:
    """A disc in rings of its own light."""
    for ring in 2.1, 1.45:
        canvas.disc(x, y, radius * ring, colour + "28")
    canvas.disc(x, y, radius, colour)


def cloud(canvas: Canvas, x: float, y: float, size: float, light: str, shade: str) -> None:
    """A heap of puffs on a flat base."""
    puffs = [(-0.62, 0.2), (-0.28, 0.33), (0.14, 0.42), (0.56, 0.26)]
    for lift, colour in (0, shade), (0.07, light):
        base = y - size * lift
        row = base - size * 0.12
        canvas.stroke([(x - size * 0.88, row), (x + size * 0.88, row)], size * 0.24, colour)
        for along, radius in puffs:
            canvas.disc(x + size * along, base - size * radius, size * radius, colour)


def cloud_bank(canvas: Canvas, random: Random, y: int, colour: str) -> None:
    """Billows from edge to edge."""
    swell = ripple(random, 26, 700)
    for x in range(0, canvas.width + 70, 70):
        canvas.oval(x, y + swell(x), random.uniform(55, 85), random.uniform(35, 60), colour)
    canvas.below([(x, y + swell(x)) for x in range(0, canvas.width + 8, 8)], colour)


def hills(canvas: Canvas, random: Random, y: int, height: int, colour: str) -> Curve:
    """Paint rolling land and return its skyline."""
    roll = ripple(random, height, 800)
    canvas.below([(x, y + roll(x)) for x in range(0, canvas.width + 4, 4)], colour)
    return lambda x: y + roll(x)


def mountains(canvas: Canvas, random: Random, y: int, height: int, rock: str, snow: str) -> None:
    """A range of snowy peaks, shaded on the right."""
    peak = [(-1.3, 0), (-0.6, -0.52), (-0.33, -0.68), (0, -1), (0.3, -0.68), (0.55, -0.5), (1.3, 0)]
    cap = [*peak[2:5], (0.16, -0.72), (0.06, -0.58), (-0.08, -0.72), (-0.22, -0.6)]
    flank = [*peak[3:], (0.3, 0), (0.05, -0.35), (0.14, -0.55), (-0.03, -0.78)]
    places = list(range(0, canvas.width + height, height))
    random.shuffle(places)
    for place in places:
        x, size = place + random.uniform(-50, 50), height * random.uniform(0.65, 1.15)
        for corners, colour in (peak, rock), (cap, snow), (flank, "#2a3a8022"):
            canvas.figure(x, y, size, corners, colour)
    canvas.below([(0, y), (canvas.width, y)], rock)


def birds(canvas: Canvas, random: Random, x: int, y: int, colour: str) -> None:
    """A small flock."""
    for n in range(4):
        left, row, span = x + n * 34, y + random.uniform(-24, 24), random.uniform(0.7, 1.1)
        wings = [(left + t * span, row - 5 * span * abs(sin(t * pi / 15))) for t in range(-11, 12)]
        canvas.stroke(wings, 2, colour)
