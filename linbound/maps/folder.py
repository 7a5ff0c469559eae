"""Reads one map's folder: map.xml and the pictures of the ground that it names."""

from dataclasses import dataclass
from os.path import realpath
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageColor
from PIL.PngImagePlugin import PngImageFile

from linbound.battle.spawns import standing_places
from linbound.battle.terrain import Mask, check_size

DESCRIPTION = "map.xml"
MAX_NAME_BYTES = 48

_MAX_DESCRIPTION_BYTES = 64 * 1024
_DEFAULT_SKY = "#87ceeb"


@dataclass(frozen=True)
class GameMap:
    """A map: its folder's name, its title, the sky as `#rrggbb`, and side A and perhaps B."""

    name: str
    title: str
    background_color: str
    sides: dict[str, Mask]


def read_map(folder: Path) -> GameMap:
    """Read a map, or raise ValueError with one line that says why it cannot be used."""
    name = folder.name
    if not name.isprintable() or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"its folder's name must be printable and {MAX_NAME_BYTES} bytes at most")
    root = _read_description(folder)
    files = {surface.get("name"): surface.get("file") for surface in root.findall("surface")}
    count = _text(root, "sides") or ("2" if "mapB" in files else "1")
    if count not in ("1", "2"):
        raise ValueError(f"<sides> must be 1 or 2, not {count!r}")
    sides = {}
    for side in "AB"[: int(count)]:
        file = files.get(f"map{side}")
        if not file:
            raise ValueError(f'{DESCRIPTION} has no <surface name="map{side}" file="..."/>')
        sides[side] = _read_ground(folder, file)
    return GameMap(name, _text(root, "name") or name, _sky(root), sides)


def _file_in(folder: Path, name: str) -> Path:
    path = Path(realpath(folder / name))
    if not path.is_relative_to(realpath(folder)):
        raise ValueError("it lies outside the map's folder")
    if not path.is_file():
        raise ValueError("there is no such file")
    return path


def _read_description(folder: Path) -> ElementTree.Element:
    try:
        path = _file_in(folder, DESCRIPTION)
        if path.stat().st_size > _MAX_DESCRIPTION_BYTES:
            raise ValueError(f"it is larger than {_MAX_DESCRIPTION_BYTES // 1024} KiB")
        return ElementTree.parse(path).getroot()
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        raise ValueError(f"{DESCRIPTION}: {error}") from error


def _text(root: ElementTree.Element, tag: str) -> str:
    return " ".join(root.findtext(tag, "").split())


def _sky(root: ElementTree.Element) -> str:
    try:
        colour = ImageColor.getrgb(_text(root, "background_color"))
    except ValueError:
        # Only the ground is essential; a map stays playable without its colour.
        return _DEFAULT_SKY
    return "#" + bytes(min(part, 255) for part in colour[:3]).hex()


def _read_ground(folder: Path, name: str) -> Mask:
    try:
        # Opening reads only the header, so a huge picture is refused before it is decoded.
        with PngImageFile(_file_in(folder, name)) as picture:
            check_size(*picture.size)
            if not picture.has_transparency_data:
                raise ValueError("it has no transparency, so all of it would be ground")
            alpha = picture.convert("RGBA").getchannel("A")
        ground = alpha.convert("1", dither=Image.Dither.NONE)
        mask = Mask(ground.width, ground.height, ground.tobytes())
        standing_places(mask)
    except (OSError, ValueError, SyntaxError) as error:  # Pillow's word for a broken PNG
        raise ValueError(f"{name!r}: {error}") from error
    return mask
