"""Red Canyon: a wide desert of mesas and arches, for long shots."""

from math import sin
from random import Random

from tools.draw_maps import scenery
from tools.draw_maps.canvas import Canvas, Spot
from tools.draw_maps.design import Design
from tools.draw_maps.ground import Ground
from tools.draw_maps.motifs import BONE, ammonite, bone, chest, flower, pebble
from tools.draw_maps.shapes import Side, arch, bedrock

SKY = "#4fb4cf"


def _cactus(canvas: Canvas, x: float, y: float, size: float) -> None:
    limbs: list[list[Spot]] = [
        [(0, -0.36), (-0.22, -0.38), (-0.29, -0.46), (-0.29, -0.68)],
        [(0, -0.5), (0.22, -0.52), (0.29, -0.6), (0.29, -0.8)],
        [(0, 0.2), (0, -0.95)],
    ]
    for width, shift, colour in (0.19, 0, "#2f8f55"), (0.09, -2, "#5cc267"), (0.02, -3, "#b4ea8e"):
        for limb in limbs:
            path = [(x + shift + size * dx, y + size * dy) for dx, dy in limb]
            canvas.stroke(path, size * width, colour)
    flower("#ff6f9c")(canvas, x + 2, y - size * 1.03, size * 0.055)


def _dinosaur(canvas: Canvas, x: float, y: float, size: float) -> None:
    spine = [(x + size * n / 12, y - size * 0.16 * sin(n / 4.2)) for n in range(-14, 15)]
    head_x, head_y = spine[-1][0] + size * 0.1, spine[-1][1]
    for extra, colour in (4, "#7a3530"), (0, BONE):
        for n, (left, top) in enumerate(spine):
            canvas.disc(left, top, size * min(0.014 + n / 500, 0.04) + extra / 2, colour)
            if 15 <= n <= 23:
                drop = size * (0.36 - abs(n - 19) ** 2 * 0.011)
                rib = [(left - 8 * sin(t / 2), top + drop * t / 6) for t in range(7)]
                canvas.stroke(rib, size * 0.03 + extra, colour)
        for hip_x, hip_y in spine[12], spine[25]:
            leg = [(0, 0), (0.06, 0.2), (-0.04, 0.38), (0.08, 0.42)]
            path = [(hip_x + size * dx, hip_y + size * dy) for dx, dy in leg]
            canvas.stroke(path, size * 0.045 + extra, colour)
        for drop, gape, width in (0, 0.02, 0.19), (0.1, 0.22, 0.06):
            jaw = [(head_x, head_y + size * drop), (head_x + size * 0.24, head_y + size * gape)]
            canvas.stroke(jaw, size * width + extra, colour)
    canvas.disc(head_x + size * 0.02, head_y - size * 0.01, size * 0.04, "#7a3530")
    canvas.disc(head_x + size * 0.26, head_y, size * 0.016, "#7a3530")


# fmt: off
SIDES = (
    Side(
        lands=[
            bedrock([(-20, 470), (300, 480), (520, 620), (760, 650), (920, 630), (1190, 450),
                     (1500, 420), (1810, 450), (2080, 640), (2260, 660), (2480, 610),
                     (2700, 490), (3020, 470)]),
        ],
        caves=[arch(1270, 1730, 530, 800), arch(1030, 1170, 680, 800), arch(1830, 1970, 680, 800)],
        seed=3,
        props=[(_cactus, 50, 470, 105), (_cactus, 1500, 815, 110), (_cactus, 2950, 472, 115),
               (_cactus, 1390, 810, 66)],
        relics=[(_dinosaur, 480, 780, 130), (chest, 2600, 790, 26), (ammonite, 2850, 660, 22)],
    ),
    Side(
        lands=[
            bedrock([(-20, 600), (240, 610), (460, 520), (760, 510), (900, 525), (950, 800),
                     (1010, 1040)]),
            bedrock([(1070, 1040), (1120, 850), (1170, 650), (1350, 630), (1500, 615),
                     (1650, 630), (1830, 650), (1880, 850), (1930, 1040)]),
            bedrock([(1990, 1040), (2050, 800), (2100, 525), (2240, 510), (2540, 520),
                     (2760, 610), (3020, 600)]),
        ],
        caves=[arch(480, 810, 620, 850), arch(1330, 1670, 715, 1060), arch(2190, 2520, 620, 850)],
        seed=4,
        props=[(_cactus, 45, 602, 110), (_cactus, 640, 866, 96), (_cactus, 2955, 602, 100),
               (_cactus, 2380, 864, 84)],
        relics=[(_dinosaur, 2730, 780, 120), (chest, 240, 800, 26)],
    ),
)
# fmt: on


def _ground(ground: Ground) -> None:
    ground.strata(300, ["#e0703f", "#f09a56", "#cf5a3a", "#f8c688", "#e58248", "#bd4d3a"], 30, 9)
    ground.scatter(bone, 22, 12)
    ground.scatter(ammonite, 18, 10)
    ground.scatter(pebble("#b8604c"), 130, 7)
    ground.scatter(pebble("#f6cf9a"), 600, 3)
    ground.masonry((100, 44), ["#a2453f", "#933d40", "#b04f42"], "#612a3c", 900)
    ground.relics()
    ground.shade("#5c2048", "#ffe9b0")
    ground.cap(["#a8552f", "#eeb45e", "#fbd67f", "#fff2bd"], 18, 7, 46)
    for x, y in ground.tops(44):
        ground.stroke([(x - 7, y + 13), (x, y + 11), (x + 7, y + 13)], 1.5, "#dc9c4c")


def _background(canvas: Canvas, random: Random) -> None:
    scenery.sky(canvas, [SKY, "#a9dfd8", "#ffeab8", "#ffc891"], 600)
    scenery.sun(canvas, 1130, 220, 56, "#fffbe0")
    for x, y, size in (260, 170, 95), (720, 110, 60), (1440, 160, 75):
        scenery.cloud(canvas, x, y, size, "#fffaf0", "#e4ecdc")
    scenery.birds(canvas, random, 480, 240, "#7c8f9c")
    for y, height, colour in (560, 190, "#f7c39c"), (660, 230, "#eead8e"), (820, 210, "#dd977f"):
        for place in range(random.randrange(150), canvas.width + 200, 390):
            at, rise = place + random.uniform(-70, 70), height * random.uniform(0.7, 1.15)
            half = random.uniform(0.12, 0.5)
            cliff = [(half - 0.04, -1), (half, -0.95), (half + 0.02, -0.72), (half + 0.07, -0.68)]
            cliff += [(half + 0.1, -0.42), (half + 0.3, -0.22), (half + 0.8, 0.1)]
            canvas.figure(at, y, rise, [*((-dx, dy) for dx, dy in cliff[::-1]), *cliff], colour)
            canvas.figure(at, y, rise, [(half * 0.4, -1), *cliff, (half, 0.1)], "#a0507018")
        scenery.hills(canvas, random, y - 10, 9, colour)


DESIGN = Design("Red Canyon", SKY, (3000, 1000), SIDES, _ground, _background)
