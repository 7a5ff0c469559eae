"""Sky Garden: islands above the clouds, where digging through the floor wins."""

from random import Random

from tools.draw_maps import scenery
from tools.draw_maps.canvas import Canvas, mix
from tools.draw_maps.design import Design
from tools.draw_maps.ground import Ground
from tools.draw_maps.motifs import chest, crystals, flower, pebble
from tools.draw_maps.shapes import Land, Side, island, trace

SKY = "#6f6fd0"

_gem = crystals("#ffc94d")


def _cherry(canvas: Canvas, x: float, y: float, size: float) -> None:
    trunk = [(-0.12, 0.15), (-0.04, -0.2), (-0.08, -0.6), (0.08, -0.6), (0.06, -0.2), (0.12, 0.15)]
    canvas.figure(x, y, size, trunk, "#8a5248")
    boughs = [(-0.24, 0.58, 0.18), (0.24, 0.6, 0.19), (0, 0.62, 0.2), (-0.1, 0.8, 0.19)]
    boughs.append((0.12, 0.84, 0.16))
    for scale, lift, colour in (1, 0, "#e8629f"), (0.8, 0.03, "#ff97c2"), (0.36, 0.08, "#ffd0e4"):
        for dx, rise, radius in boughs:
            spot = x + size * (dx - lift / 2), y - size * (rise + lift)
            canvas.disc(*spot, size * radius * scale, colour)


def _vine(canvas: Canvas, x: float, y: float, size: float) -> None:
    path = [(x + 3 * (-1) ** n, y + 9 * n) for n in range(int(size / 9))]
    canvas.stroke(path, 2, "#23805f")
    for leaf_x, leaf_y in path:
        canvas.oval(x + (leaf_x - x) * 2, leaf_y, 4.5, 2.8, "#3fb878")


# fmt: off
SIDES = (
    Side(
        lands=[
            island(40, 470, 470, 300), island(520, 830, 690, 220), island(850, 1250, 430, 290),
            island(1270, 1580, 690, 220), island(1630, 2060, 470, 300),
        ],
        caves=[],
        seed=9,
        props=[(_cherry, 72, 478, 140), (_cherry, 2028, 478, 150), (_gem, 1050, 432, 84)],
        relics=[(chest, 1050, 560, 24)],
    ),
    Side(
        lands=[
            island(40, 380, 360, 230), island(1720, 2060, 360, 230),
            Land([(420, 560), (560, 570), (800, 670), (1050, 700), (1300, 670), (1540, 570),
                  (1680, 560)],
                 [(420, 610), (540, 730), (620, 715), (760, 870), (860, 840), (1050, 970),
                  (1220, 845), (1330, 875), (1470, 720), (1560, 735), (1680, 610)]),
        ],
        caves=[],
        seed=10,
        props=[(_cherry, 66, 368, 130), (_cherry, 2034, 368, 130), (_gem, 1050, 706, 130)],
        relics=[(chest, 1050, 830, 26)],
    ),
)
# fmt: on


def _ground(ground: Ground) -> None:
    ground.masonry((70, 44), ["#f2d6b0", "#e6c29e", "#f8e3c2"], "#b08880", -200)
    ground.scatter(crystals("#a884ff"), 90, 22)
    ground.scatter(pebble("#c9a2c4"), 260, 4)
    ground.relics()
    ground.shade("#5a2f86", "#ffffff")
    for x, y in ground.tops(64):
        _vine(ground, x, y + 24, ground.random.uniform(30, 85))
    ground.cap(["#1b6058", "#27a377", "#55d48c", "#c4f79c"], 21, 10, 24)
    for x, y in ground.tops(30):
        colour = ground.random.choice(["#ffffff", "#ff8fbe", "#ffd0e4"])
        flower(colour)(ground, x, y + ground.random.uniform(11, 19), 3)


def _background(canvas: Canvas, random: Random) -> None:
    scenery.sky(canvas, [SKY, "#b98ade", "#ffabc0", "#ffdcae"], 720)
    scenery.sun(canvas, 520, 640, 105, "#fff6d6")
    for x, y, size in (250, 170, 110), (930, 120, 70), (1380, 220, 120):
        scenery.cloud(canvas, x, y, size, "#f3c9ee", "#d3a5e4")
    for x, y, span in (470, 290, 130), (1080, 330, 90), (1230, 520, 150), (110, 590, 100):
        rock = "#b07fcc" if y < 400 else "#e39cc2"
        land = island(x, x + span, y, span * 2 // 3)
        top, root = (trace(line, lambda _: 0) for line in (land.top, land.bottom))
        for along, radius in (0.3, 0.11), (0.44, 0.15), (0.7, 0.08):
            canvas.disc(x + span * along, y - 8, span * radius, mix(rock, "#ffd9ec", 0.45))
        canvas.polygon(top + root[::-1], rock)
        canvas.stroke(top, 7, mix(rock, "#d9ffe6", 0.4))
    scenery.birds(canvas, random, 690, 210, "#fff0f6")
    for y, colour in (730, "#ffc9c9"), (800, "#ffdfdc"), (880, "#fff3ee"):
        scenery.cloud_bank(canvas, random, y, colour)


DESIGN = Design("Sky Garden", SKY, (2100, 1000), SIDES, _ground, _background)
