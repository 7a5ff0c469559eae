"""Small things that several maps show. Each is painted at (x, y), at a size."""

from math import cos, sin, tau

from tools.draw_maps.canvas import Canvas, mix
from tools.draw_maps.ground import INK
from tools.draw_maps.shapes import Motif

BONE = "#fff1d6"


def pebble(colour: str) -> Motif:
    """A rounded stone."""

    def paint(canvas: Canvas, x: float, y: float, size: float) -> None:
        canvas.oval(x + 0.5, y + 1.2, size * 1.4 + 1.3, size + 1.6, INK + "70")
        canvas.oval(x, y, size * 1.4, size, colour)
        canvas.oval(x - size * 0.3, y - size * 0.35, size * 0.7, size * 0.4, "#ffffff60")

    return paint


def flower(colour: str) -> Motif:
    """Five petals, seen from the front."""

    def paint(canvas: Canvas, x: float, y: float, size: float) -> None:
        for petal in range(5):
            turn = x + tau * petal / 5
            canvas.disc(x + size * cos(turn), y + size * sin(turn), size * 0.7, colour)
        canvas.disc(x, y, size * 0.6, "#ffc93c")

    return paint


def crystals(colour: str) -> Motif:
    """Three prisms that fan out upwards."""
    faces = [
        ([(-0.1, 0.1), (-0.2, -0.75), (0, -1.03), (0.2, -0.75), (0.1, 0.1)], mix(colour, INK, 0.3)),
        ([(-0.1, 0.1), (-0.2, -0.75), (0, -1.03), (0.07, -0.72), (0.03, 0.1)], colour),
        ([(-0.1, 0.1), (-0.2, -0.75), (0, -1.03), (-0.06, -0.72)], mix(colour, "#ffffff", 0.65)),
    ]

    def paint(canvas: Canvas, x: float, y: float, size: float) -> None:
        for lean, length in (-0.6, 0.68), (0.62, 0.78), (0.04, 1):
            c, s = cos(lean), sin(lean)
            for face, ink in faces:
                corners = [(dx * c - dy * s, dx * s + dy * c) for dx, dy in face]
                canvas.figure(x + lean * size * 0.15, y, size * length, corners, ink)

    return paint


def ammonite(canvas: Canvas, x: float, y: float, size: float) -> None:
    """A coiled fossil shell."""
    for step in range(34):
        reach = size * 0.93 ** (33 - step)
        spot = x + reach * cos(x + step * 0.45), y + reach * sin(x + step * 0.45)
        canvas.disc(*spot, reach * 0.45 + 1.2, "#8a6250")
        canvas.disc(*spot, reach * 0.45, BONE)


def bone(canvas: Canvas, x: float, y: float, size: float) -> None:
    """A long bone, lying aslant."""
    dx, dy = size * cos(sin(x)), size * sin(sin(x))
    for extra, colour in (1.5, "#6b412f"), (0, BONE):
        canvas.stroke([(x - dx, y - dy), (x + dx, y + dy)], size * 0.36 + 2 * extra, colour)
        for end, knob in (-1, -0.2), (-1, 0.2), (1, -0.2), (1, 0.2):
            spot = x + end * dx - knob * dy, y + end * dy + knob * dx
            canvas.disc(*spot, size * 0.26 + extra, colour)


def chest(canvas: Canvas, x: float, y: float, size: float) -> None:
    """Buried treasure."""
    lid = [(-1, 0.7), (-1, -0.35), (-0.9, -0.6), (-0.7, -0.72)]
    body = [*lid, *((-dx, dy) for dx, dy in reversed(lid))]
    canvas.figure(x, y, size + 3, body, INK)
    canvas.figure(x, y, size, body, "#b5532f")
    for row, colour in (0.3, "#7d3626"), (-0.12, INK):
        canvas.stroke([(x - size, y + size * row), (x + size, y + size * row)], 2, colour)
    for left in -0.72, 0.5:
        strap = [(left, -0.72), (left + 0.22, -0.72), (left + 0.22, 0.7), (left, 0.7)]
        canvas.figure(x, y, size, strap, "#ffc93c")
    canvas.disc(x, y - size * 0.05, size * 0.24, "#ffc93c")
    canvas.disc(x, y - size * 0.05, size * 0.09, INK)


def sparkle(canvas: Canvas, x: float, y: float, size: float) -> None:
    """A four-pointed glint."""
    reaches = [(0.25 if n % 2 else 1, tau * n / 8) for n in range(8)]
    canvas.figure(x, y, size, [(r * cos(turn), r * sin(turn)) for r, turn in reaches], "#ffffff")


def pine(colour: str, tips: str) -> Motif:
    """A conifer, standing on (x, y)."""
    tier = [(-1, 0), (0, -1.25), (1, 0), (0, 0.14)]
    snow = [(-0.68, -0.4), (0, -1.25), (0.68, -0.4), (0.3, -0.5), (0.05, -0.25), (-0.28, -0.5)]

    def paint(canvas: Canvas, x: float, y: float, size: float) -> None:
        canvas.stroke(
            [(x, y + size * 0.1), (x, y - size * 0.2)], size * 0.11, mix(colour, INK, 0.3)
        )
        for rise, spread in (0.14, 0.34), (0.4, 0.27), (0.64, 0.19), (0.84, 0.12):
            canvas.figure(x, y - size * rise, size * spread, tier, colour)
            canvas.figure(x, y - size * rise, size * spread, snow, tips)

    return paint
