"""Glowcap Grotto: a cavern whose roof stops high shots, and a warren of tunnels."""

from math import cos, pi, sin
from random import Random

from tools.draw_maps import scenery
from tools.draw_maps.canvas import Canvas, mix
from tools.draw_maps.design import Design
from tools.draw_maps.ground import INK, Ground
from tools.draw_maps.motifs import ammonite, chest, crystals, pebble, sparkle
from tools.draw_maps.shapes import Land, Motif, Side, arch, bedrock, ripple

SKY = "#122850"


def _mushroom(cap: str, stalk: str, spots: str) -> Motif:
    dome = [(0.5 * cos(pi * n / 24), -0.62 - 0.4 * sin(pi * n / 24)) for n in range(25)]
    stem = [(-0.16, 0.2), (-0.09, -0.6), (0.09, -0.6), (0.16, 0.2)]

    def paint(canvas: Canvas, x: float, y: float, size: float) -> None:
        canvas.oval(x, y - size * 0.62, size * 0.5, size * 0.09, mix(cap, INK, 0.35))
        canvas.figure(x, y, size, stem, stalk)
        canvas.figure(x, y, size, [(0.06, 0.2), (0.03, -0.6), *stem[2:]], mix(stalk, INK, 0.2))
        canvas.figure(x, y, size, dome, cap)
        for dx, rise, radius in (-0.27, 0.74, 0.07), (-0.04, 0.88, 0.08), (0.24, 0.76, 0.09):
            canvas.oval(x + size * dx, y - size * rise, size * radius, size * radius * 0.7, spots)

    return paint


_pink = _mushroom("#ff5fa8", "#ffe9dc", "#ffe3f1")
_amber = _mushroom("#ffa93c", "#ffe9dc", "#fff3c4")
_rose, _aqua = crystals("#ff7ad9"), crystals("#55e6ff")

# fmt: off
SIDES = (
    Side(
        lands=[
            Land([(-20, -60), (1820, -60)],
                 [(-20, 400), (70, 250), (150, 150), (205, 250), (260, 115), (420, 90), (470, 185),
                  (520, 75), (720, 60), (840, 85), (900, 210), (960, 80), (1180, 60), (1290, 80),
                  (1335, 170), (1385, 95), (1540, 120), (1595, 260), (1650, 160), (1730, 250),
                  (1820, 400)]),
            bedrock([(-20, 660), (170, 680), (370, 750), (560, 760), (760, 690), (900, 675),
                     (1040, 690), (1240, 765), (1430, 750), (1630, 680), (1820, 660)]),
        ],
        caves=[arch(740, 1060, 790, 900)],
        seed=7,
        props=[(_rose, 62, 672, 110), (_aqua, 1738, 674, 110), (_pink, 850, 912, 72),
               (_amber, 950, 914, 54)],
        relics=[(chest, 1500, 880, 26), (ammonite, 260, 860, 20)],
    ),
    Side(
        lands=[
            bedrock([(-20, 420), (180, 430), (380, 490), (560, 470), (740, 530), (900, 545),
                     (1060, 530), (1240, 470), (1420, 490), (1620, 430), (1820, 420)]),
        ],
        caves=[
            Land([(130, 680), (260, 570), (430, 600), (600, 640), (760, 690), (900, 660),
                  (1040, 690), (1200, 640), (1370, 600), (1540, 570), (1670, 680)],
                 [(130, 690), (300, 720), (480, 715), (700, 790), (900, 830), (1100, 790),
                  (1320, 715), (1500, 720), (1670, 690)]),
            arch(760, 1040, 605, 740),
            arch(230, 520, 810, 910), arch(1280, 1570, 810, 910),
        ],
        seed=8,
        props=[(_aqua, 62, 430, 110), (_rose, 1738, 432, 110), (_pink, 900, 834, 150),
               (_rose, 270, 726, 84), (_amber, 1530, 720, 78), (_rose, 380, 924, 62),
               (_aqua, 1420, 924, 62)],
        relics=[(chest, 900, 925, 26)],
    ),
)
# fmt: on


def _ground(ground: Ground) -> None:
    ground.masonry((96, 58), ["#8463c4", "#7757b8", "#9070cc"], "#4a3486", -200)
    ground.masonry((64, 42), ["#5f48a4", "#543f98", "#6a50ae"], "#352668", 850)
    ground.scatter(_rose, 36, 28)
    ground.scatter(_aqua, 40, 28)
    ground.scatter(pebble("#b39ae6"), 240, 4)
    ground.scatter(pebble("#ffcf4d"), 60, 4)
    ground.relics()
    ground.shade("#1c1450", "#d9c2ff")
    ground.cap(["#124f62", "#16a596", "#3fe0b4", "#c2ffdc"], 19, 14, 17)
    for x, y in ground.tops(30):
        ground.disc(x, y + ground.random.uniform(10, 17), 1.8, "#f4ffc4")


def _background(canvas: Canvas, random: Random) -> None:
    scenery.sky(canvas, ["#1f4a78", "#286c90", "#3592a0", "#286c90"], 900)
    for reach, colour in (250, "#1f5480"), (160, "#193e68"), (70, "#122850"):
        for edge, way in (0, 1), (canvas.height, -1):
            wall = ripple(random, 22, 500)
            spikes = [
                (x + random.uniform(-45, 45), random.uniform(25, 60), random.uniform(40, 190))
                for x in range(0, canvas.width, 130)
            ]
            line = []
            for x in range(0, canvas.width + 3, 3):
                drop = max(
                    long * max(0, 1 - abs(x - at) / half) ** 1.7 for at, half, long in spikes
                )
                line.append((x, edge + way * (reach + wall(x) + drop)))
            canvas.polygon([(0, edge), *line, (canvas.width, edge)], colour)
        if reach > 200:
            distant = _mushroom("#45a6b6", "#3f9cae", "#6cc6cc")
            for x in range(130, canvas.width, 330):
                distant(canvas, x + random.uniform(-60, 60), 700, random.uniform(150, 270))
    for _ in range(46):
        spot = random.randrange(canvas.width), random.randrange(120, 700)
        canvas.disc(*spot, 7, "#9cffe028")
        sparkle(canvas, *spot, random.uniform(2, 4))


DESIGN = Design("Glowcap Grotto", SKY, (1800, 1000), SIDES, _ground, _background)
