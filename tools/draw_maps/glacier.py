"""Aurora Glacier: a peak to lob over, and a thin bridge of ice."""

from random import Random

from tools.draw_maps import scenery
from tools.draw_maps.canvas import Canvas
from tools.draw_maps.design import Design
from tools.draw_maps.ground import Ground
from tools.draw_maps.motifs import ammonite, chest, crystals, pine, sparkle
from tools.draw_maps.shapes import Land, Side, arch, bedrock, ripple

SKY = "#141c4d"

_fir = pine("#23806f", "#f2faff")
_shards = crystals("#8fe6ff")


def _icicles(canvas: Canvas, x: float, y: float, size: float) -> None:
    for along, length in (-0.42, 0.62), (0.4, 0.75), (0, 1):
        left = x + size * along
        canvas.figure(left, y, size, [(-0.24, -0.3), (0, length), (0.24, -0.3)], "#7fd0f2")
        canvas.figure(left, y, size, [(-0.24, -0.3), (0, length), (0, -0.3)], "#dcf7ff")


def _snowman(canvas: Canvas, x: float, y: float, size: float) -> None:
    for rise, radius in (0.25, 0.33), (0.72, 0.23):
        canvas.disc(x, y - size * rise, size * radius, "#bcd6f5")
        canvas.disc(x - 2, y - size * rise - 2, size * radius - 3, "#ffffff")
    canvas.figure(x, y, size, [(-0.22, -0.86), (0.04, -1.3), (0.22, -0.86)], "#e8485c")
    scarf = [
        (x + size * dx, y - size * dy) for dx, dy in [(-0.17, 0.53), (0.16, 0.52), (0.2, 0.34)]
    ]
    canvas.stroke(scarf, size * 0.09, "#e8485c")
    canvas.figure(x, y, size, [(0, -0.73), (-0.2, -0.67), (0, -0.64)], "#ff9130")
    for dx, rise in (-0.09, 0.78), (0.07, 0.78), (-0.03, 0.36), (-0.03, 0.22):
        canvas.disc(x + size * dx, y - size * rise, size * 0.028, "#2b1b33")


def _fish(canvas: Canvas, x: float, y: float, size: float) -> None:
    way = 1 if x % 2 else -1
    canvas.figure(x, y, size, [(-0.6 * way, 0), (-1.5 * way, -0.55), (-1.5 * way, 0.55)], "#f08a70")
    canvas.oval(x, y, size, size * 0.55, "#ffab84")
    canvas.oval(x, y + size * 0.25, size * 0.7, size * 0.25, "#ffe0c8")
    canvas.disc(x + way * size * 0.55, y - size * 0.12, size * 0.12, "#28407c")


def _bubble(canvas: Canvas, x: float, y: float, size: float) -> None:
    canvas.disc(x, y, size, "#ffffff50")
    canvas.disc(x - size * 0.3, y - size * 0.3, size * 0.3, "#ffffff")


# fmt: off
SIDES = (
    Side(
        lands=[
            bedrock([(-20, 590), (130, 600), (330, 680), (520, 690), (700, 620), (1000, 350),
                     (1300, 620), (1480, 690), (1670, 680), (1870, 600), (2020, 590)]),
        ],
        caves=[arch(830, 1170, 620, 800)],
        seed=5,
        props=[(_fir, 56, 596, 150), (_fir, 1940, 596, 165), (_icicles, 950, 628, 56),
               (_icicles, 1070, 638, 42), (_snowman, 960, 812, 66), (_shards, 1090, 812, 62)],
        relics=[(chest, 1560, 850, 26), (ammonite, 1010, 490, 22)],
    ),
    Side(
        lands=[
            bedrock([(-20, 470), (160, 480), (380, 570), (560, 600), (640, 800), (700, 1040)]),
            bedrock([(1300, 1040), (1360, 800), (1440, 600), (1620, 570), (1840, 480),
                     (2020, 470)]),
            Land([(500, 594), (720, 640), (1000, 670), (1280, 640), (1500, 594)],
                 [(500, 860), (760, 735), (1000, 735), (1240, 735), (1500, 860)]),
        ],
        caves=[],
        seed=6,
        props=[(_fir, 58, 476, 160), (_snowman, 1962, 474, 76), (_icicles, 800, 735, 66),
               (_icicles, 930, 735, 44), (_icicles, 1060, 735, 80), (_icicles, 1200, 735, 52)],
        relics=[(chest, 300, 780, 26), (ammonite, 1700, 740, 22)],
    ),
)
# fmt: on


def _ground(ground: Ground) -> None:
    ground.masonry((92, 124), ["#8fdcf5", "#7bcdf0", "#a5e6f8"], "#5cb0e2", -200)
    ground.masonry((84, 84), ["#62b4ea", "#55a5e3", "#70c0ee"], "#3f86d0", 760)
    ground.masonry((76, 56), ["#4384d4", "#3a73c6", "#4c92dc"], "#2c56a8", 900)
    ground.scatter(_fish, 36, 14)
    ground.scatter(sparkle, 130, 8)
    ground.scatter(_bubble, 380, 4)
    ground.relics()
    ground.shade("#232c8c", "#ffffff")
    ground.cap(["#5a83c8", "#c3dbf8", "#eff7ff", "#ffffff"], 26, 14, 42)


def _background(canvas: Canvas, random: Random) -> None:
    scenery.sky(canvas, [SKY, "#22357a", "#3f57a0"], 640)
    for y, colour in (290, "#4dffb8"), (170, "#b07cff"):
        fold = ripple(random, 52, 1100)
        hem = [(x, y + fold(x)) for x in range(0, canvas.width + 8, 8)]
        for height in 14, 34, 60, 95, 135:
            flicker = ripple(random, height / 7, 330)
            crest = [(x, row - height + flicker(x)) for x, row in reversed(hem)]
            canvas.polygon(hem + crest, colour + "1c")
    for _ in range(110):
        x, y = random.randrange(canvas.width), random.randrange(480)
        sparkle(canvas, x, y, random.choice((2, 2, 3, 3, 6)))
    scenery.sun(canvas, 1290, 150, 44, "#f4f6ff")
    for x, y, radius in (1276, 138, 9), (1304, 164, 7), (1282, 170, 4):
        canvas.disc(x, y, radius, "#d2d9f5")
    scenery.mountains(canvas, random, 700, 300, "#6482c4", "#b4c9f0")
    for y, colour in (660, "#344b90"), (790, "#283a78"):
        skyline = scenery.hills(canvas, random, y, 24, colour)
        for x in random.sample(range(0, canvas.width, 24), 26):
            pine(colour, colour)(canvas, x, skyline(x) + 8, random.uniform(45, 85))


DESIGN = Design("Aurora Glacier", SKY, (2000, 1000), SIDES, _ground, _background)
