"""A picture to paint on, with smooth edges."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

Spot = tuple[float, float]
# A value for each pixel, indexed [y, x].
Field = NDArray[Any]

# Pillow draws hard edges, so the canvas is painted large and then reduced.
_ZOOM = 2


def mix(first: str, second: str, share: float) -> str:
    """The colour that lies `share` of the way from the first to the second."""
    pairs = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


class Canvas:
    """Colours are `#rrggbb`, or `#rrggbbaa` for a glaze over an opaque canvas."""

    def __init__(self, size: tuple[int, int], colour: str | None = None) -> None:
        self.width, self.height = size
        zoomed = (self.width * _ZOOM, self.height * _ZOOM)
        self._image = Image.new("RGB", zoomed, colour) if colour else Image.new("RGBA", zoomed)
        self._pen = ImageDraw.Draw(self._image, "RGBA")

    def polygon(self, corners: Sequence[Spot], colour: str) -> None:
        """Fill the shape with these corners."""
        self._pen.polygon(_zoomed(corners), colour)

    def figure(self, x: float, y: float, size: float, corners: Sequence[Spot], colour: str) -> None:
        """Fill a shape whose corners are measured from (x, y), in units of `size`."""
        self.polygon([(x + size * dx, y + size * dy) for dx, dy in corners], colour)

    def oval(self, x: float, y: float, across: float, down: float, colour: str) -> None:
        """Fill the ellipse with this centre and these radii."""
        self._pen.ellipse(_zoomed([(x - across, y - down), (x + across, y + down)]), colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        """Fill a circle."""
        self.oval(x, y, radius, radius, colour)

    def stroke(self, path: Sequence[Spot], width: float, colour: str) -> None:
        """Draw a line with round ends."""
        self._pen.line(_zoomed(path), colour, round(width * _ZOOM), "curve")
        for x, y in path[0], path[-1]:
            self.disc(x, y, width / 2 - 0.25, colour)

    def below(self, line: Sequence[Spot], colour: str) -> None:
        """Fill from a line down to the bottom."""
        self.polygon([*line, (line[-1][0], self.height), (line[0][0], self.height)], colour)

    def wash(self, cover: Field, colour: str, strength: float = 1) -> None:
        """Lay colour on each pixel in proportion to `cover`, from 0 to 1."""
        levels = Image.fromarray((np.clip(cover, 0, 1) * (255.0 * strength)).astype(np.uint8))
        self._image.paste(colour, mask=levels.resize(self._image.size, Image.Resampling.NEAREST))

    def picture(self) -> Image.Image:
        """What has been painted, as RGBA."""
        return self._image.reduce(_ZOOM).convert("RGBA")


def _zoomed(spots: Sequence[Spot]) -> list[Spot]:
    return [(x * _ZOOM, y * _ZOOM) for x, y in spots]
