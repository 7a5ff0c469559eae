"""What a map is made from, and how it becomes a folder."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageOps

from tools.draw_maps.canvas import Canvas
from tools.draw_maps.ground import Ground
from tools.draw_maps.shapes import Side

BACKGROUND_SIZE = (1600, 900)
PREVIEW_SIZE = (320, 180)

_DESCRIPTION = """\
<?xml version="1.0" encoding="utf-8"?>
<resources>
  <name>{title}</name>
  <sides>2</sides>
  <background_color>{sky}</background_color>
  <surface name="mapA" file="a.png"/>
  <surface name="mapB" file="b.png"/>
  <surface name="background" file="background.png"/>
  <surface name="preview" file="preview.png"/>
</resources>
"""


@dataclass(frozen=True)
class Design:
    """A map. `sky` is the colour at the top of its background."""

    title: str
    sky: str
    size: tuple[int, int]
    sides: tuple[Side, Side]
    paint_ground: Callable[[Ground], None]
    paint_background: Callable[[Canvas, Random], None]


def write_map(design: Design, folder: Path) -> None:
    """Write the map's description and its four pictures."""
    folder.mkdir(parents=True, exist_ok=True)
    backdrop = Canvas(BACKGROUND_SIZE, design.sky)
    design.paint_background(backdrop, Random(design.title))
    background = backdrop.picture()
    side_a, side_b = (_draw_side(design, side) for side in design.sides)
    preview = ImageOps.fit(side_a, PREVIEW_SIZE, Image.Resampling.LANCZOS)
    preview = Image.alpha_composite(background.resize(PREVIEW_SIZE), preview)
    for name, picture, colours in (
        ("a", side_a, 112),
        ("b", side_b, 112),
        ("background", background, 96),
        ("preview", preview, 255),
    ):
        _with_palette(picture, colours).save(folder / f"{name}.png", optimize=True)
    description = _DESCRIPTION.format(title=design.title, sky=design.sky)
    (folder / "map.xml").write_text(description, encoding="utf-8")


def _draw_side(design: Design, side: Side) -> Image.Image:
    ground = Ground(design.size, side)
    design.paint_ground(ground)
    return ground.finish()


def _with_palette(picture: Image.Image, count: int) -> Image.Image:
    """Choose among the picture's own colours, favouring the common and the unlike.

    Pillow's quantizers average, which turns small bright details to mud.
    """
    words = np.asarray(picture).view("<u4")[..., 0]
    opaque = words >= 0x80000000
    found, where, uses = np.unique(words[opaque], return_inverse=True, return_counts=True)
    colours = found.view(np.uint8).reshape(-1, 4)[:, :3].astype(int)
    error = np.full(len(found), 1e9)
    nearest = np.zeros(len(found), np.uint8)
    palette = [0, 0, 0]
    for index in range(1, count + 1):
        chosen = colours[np.argmax(error * uses**0.7)]
        distance = ((colours - chosen) ** 2).sum(axis=1)
        nearest[distance < error] = index
        error = np.minimum(error, distance)
        palette += chosen.tolist()
    indices = np.zeros(words.shape, np.uint8)
    indices[opaque] = nearest[where]
    result = Image.fromarray(indices)
    result.putpalette(palette)
    if not opaque.all():
        result.info["transparency"] = 0
    return result
