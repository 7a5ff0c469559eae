"""Reads one map: a folder with map.xml and the pictures that it names, or a lone picture."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os.path import realpath
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageChops, ImageColor
from PIL.PngImagePlugin import PngImageFile

from linbound.battle.spawns import standing_places
from linbound.battle.terrain import Mask, check_size
from linbound.wire.text import is_printable

DESCRIPTION = "map.xml"
MAX_NAME_BYTES = 48

_MAX_DESCRIPTION_BYTES = 64 * 1024
_DEFAULT_SKY = "#87ceeb"
_MAGENTA = "#ff00ff"
# What browsers show and cannot run. SVG may hold scripts.
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
# Pillow's word for a broken PNG is SyntaxError.
_BAD_PICTURE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


@dataclass(frozen=True)
class GameMap:
    """A map: its folder's name, its title, the sky as `#rrggbb`, and side A and perhaps B.

    `pictures` holds the files that are safe to publish, under "A", "B", "background" and
    "preview". `flaws` has a line for each of those that map.xml names in vain. A map
    that has outlived its files is not `on_disk`.
    """

    name: str
    title: str
    background_color: str
    sides: Mapping[str, Mask]
    pictures: Mapping[str, Path]
    flaws: tuple[str, ...]
    on_disk: bool = True


class _Sides(Mapping[str, Mask]):
    """Each side's ground, decoded when it is first wanted."""

    def __init__(self, folder: Path, files: Mapping[str, str]) -> None:
        self._folder = folder
        self._files = files
        self._masks: dict[str, Mask] = {}

    def __getitem__(self, side: str) -> Mask:
        if side not in self._masks:
            self._masks[side] = _read_ground(self._folder, self._files[side])
        return self._masks[side]

    def __contains__(self, side: object) -> bool:
        return side in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def is_lone_picture(path: Path) -> bool:
    """Only a PNG will do, but the host should be told so of the others."""
    return path.suffix.lower() in (*_PICTURE_SUFFIXES, ".bmp") and not path.is_dir()


def name_of(path: Path) -> str:
    return path.stem if is_lone_picture(path) else path.name


def read_map(path: Path, *, known_good: bool = False) -> GameMap:
    """Read a map, or raise ValueError with one line that says why it cannot be used.

    Decoding the ground takes nearly all the time, so a `known_good` map's waits until it is used.
    """
    name = name_of(path)
    if not all(map(is_printable, name)) or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"its name must be printable and {MAX_NAME_BYTES} bytes at most")
    if path.is_dir():
        folder, root = path, _read_description(path)
    else:
        folder, root = path.parent, ElementTree.Element("resources")
        ElementTree.SubElement(root, "surface", name="mapA", file=path.name)
    files = {surface.get("name"): surface.get("file") for surface in root.findall("surface")}
    count = _text(root, "sides") or ("2" if "mapB" in files else "1")
    if count not in ("1", "2"):
        raise ValueError(f"<sides> must be 1 or 2, not {count!r}")
    grounds = {}
    for side in "AB"[: int(count)]:
        file = files.get(f"map{side}")
        if not file:
            raise ValueError(f'{DESCRIPTION} has no <surface name="map{side}" file="..."/>')
        grounds[side] = file
    sides = _Sides(folder, grounds)
    for side, file in () if known_good else grounds.items():
        mask = sides[side]
        try:
            standing_places(mask)
        except ValueError as error:
            raise ValueError(f"{file!r}: {error}") from error
    surfaces = {side: f"map{side}" for side in sides}
    surfaces |= {"background": "background", "preview": "preview"}
    pictures, flaws = {}, []
    for key, surface in surfaces.items():
        if file := files.get(surface):
            try:
                pictures[key] = _picture_in(folder, file)
            except _BAD_PICTURE as error:
                flaws.append(f"{file!r} is not shown: {error}")
    return GameMap(name, _text(root, "name") or name, _sky(root), sides, pictures, tuple(flaws))


def _file_in(folder: Path, name: str) -> Path:
    path = Path(realpath(folder / name))
    if not path.is_relative_to(realpath(folder)):
        raise ValueError("it lies outside the map's folder")
    if not path.is_file():
        raise ValueError("there is no such file")
    return path


def _picture_in(folder: Path, name: str) -> Path:
    path = _file_in(folder, name)
    # A web server tells the browser a file's type by its suffix.
    if path.suffix.lower() not in _PICTURE_SUFFIXES:
        raise ValueError(f"its name must end in one of {', '.join(_PICTURE_SUFFIXES)}")
    with Image.open(path, formats=_PICTURE_FORMATS) as picture:
        check_size(*picture.size)
        picture.verify()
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
            ground = _opaque_pixels(picture)
            if _is_solid(ground):
                ground = _other_than_magenta(picture)
        if _is_solid(ground):
            raise ValueError(f"it has no transparency and no {_MAGENTA}, so all of it is ground")
        return Mask(ground.width, ground.height, ground.tobytes())
    except _BAD_PICTURE as error:
        raise ValueError(f"{name!r}: {error}") from error


def _is_solid(ground: Image.Image) -> bool:
    return ground.getextrema()[0] != 0


def _other_than_magenta(picture: Image.Image) -> Image.Image:
    colours = picture.convert("RGBA").convert("RGB")
    red, green, blue = ImageChops.difference(
        colours, Image.new("RGB", picture.size, _MAGENTA)
    ).split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue).point([0] + [255] * 255, "1")


def _opaque_pixels(picture: Image.Image) -> Image.Image:
    if picture.mode != "P":
        return picture.convert("RGBA").getchannel("A").convert("1", dither=Image.Dither.NONE)
    # Judging the palette's 256 entries is much quicker than judging every pixel.
    swatch = picture.crop((0, 0, 256, 1))
    swatch.frombytes(bytes(range(256)))
    return picture.point(list(_opaque_pixels(swatch.convert("RGBA")).convert("L").tobytes()), "1")
