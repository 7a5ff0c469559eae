"""Highlands: green hills over a cave, and the same land broken into islands."""

from random import Random

from tools.draw_maps import scenery
from tools.draw_maps.canvas import Canvas
from tools.draw_maps.design import Design
from tools.draw_maps.ground import Ground
from tools.draw_maps.motifs import ammonite, bone, chest, crystals, flower, pebble, pine
from tools.draw_maps.shapes import Land, Side, island

WIDTH = 1800
SKY = "#58b2f0"

# fmt: off
SIDES = (
    Side(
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
        relics=[(chest, 1420, 735, 26), (ammonite, 250, 700, 20)],
    ),
    Side(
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
        relics=[(chest, 330, 700, 26), (ammonite, 1480, 690, 20)],
    ),
)
# fmt: on


def _ground(ground: Ground) -> None:
    ground.strata(200, ["#c98a4f", "#b87443", "#d69c5c", "#a9663f"], 36)
    ground.masonry((74, 48), ["#7f7896", "#716b8a", "#8c86a1"], "#463e5e", 815)
    ground.scatter(crystals("#4fdcea"), 26, 28, range(850, 990))
    ground.scatter(bone, 20, 12, range(620, 760))
    ground.scatter(pebble("#a59aa3"), 200, 7, range(800))
    ground.scatter(pebble("#e3b77e"), 700, 3, range(800))
    ground.relics()
    ground.shade("#47264a", "#ffe3a8")
    ground.cap(["#1f5c38", "#35943f", "#62c142", "#b4ea5e"], 22, 9, 20)
    for x, y in ground.tops(52):
        flower(ground.random.choice(["#ffffff", "#ff9ec4"]))(ground, x, y + 14, 2.8)


def _background(canvas: Canvas, random: Random) -> None:
    scenery.sky(canvas, [SKY, "#9fd9f8", "#e9f8f2"], 600)
    scenery.sun(canvas, 290, 150, 52, "#fff8cf")
    for x, y, size in (470, 215, 105), (1090, 130, 80), (1400, 260, 125), (90, 320, 70):
        scenery.cloud(canvas, x, y, size, "#ffffff", "#d3ebfb")
    scenery.birds(canvas, random, 1080, 250, "#5f92c4")
    scenery.mountains(canvas, random, 620, 270, "#a5c8ea", "#f4faff")
    for y, land, tree in (560, "#a5d8c8", "#8ac8bc"), (660, "#8fcdab", "#70b89f"):
        skyline = scenery.hills(canvas, random, y, 30, land)
        for x in random.sample(range(0, canvas.width, 22), 22):
            pine(tree, tree)(canvas, x, skyline(x) + 8, random.uniform(0.05, 0.09) * y)
    scenery.hills(canvas, random, 790, 26, "#79bd96")


DESIGN = Design("Highlands", SKY, (WIDTH, 1000), SIDES, _ground, _background)
