"""`linbound map`: tells a map's author what the server makes of it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
from PIL import Image, ImageDraw

from linbound.battle.maps.folder import DESCRIPTION, GameMap, name_of, read_map
from linbound.battle.maps.loading import BUILT_IN, check_name_is_free, maps_in
from linbound.battle.settings import ArtillerySettings
from linbound.battle.spawns import FEWEST_PLACES, firm_places
from linbound.battle.terrain import Mask
from linbound.cli.config import current_configuration
from linbound.config.errors import printable

_COLUMNS, _MOST_ROWS = 76, 30
_SKY, _GROUND, _PIN = "#dcecf7", "#6b5b4b", "#e0201b"


@click.group(name="map")
def maps() -> None:
    """Check maps for the artillery game."""


@maps.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--pictures",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Draw each side into a PNG in this folder, instead of in the terminal.",
)
def check(paths: tuple[Path, ...], pictures: Path | None) -> None:
    """Say why a map is left out, and draw where players can start.

    PATH is a map's folder, a lone PNG, or a folder of maps. Default: `[battle] maps_dir`.
    The exit status is 1 if any map is left out.
    """
    try:
        found = [each for path in paths or [_maps_dir()] for each in _maps_at(path)]
        if pictures and pictures.resolve() in {each.parent.resolve() for each in found}:
            raise click.ClickException("The pictures would become maps there; name another folder.")
        usable: dict[str, GameMap] = {}
        for path in found:
            _judge(path, usable)
            for side, mask in _readable_sides(path):
                _show(f"{name_of(path)}-{side}", side, mask, pictures)
    except OSError as error:
        raise click.ClickException(printable(f"{error.filename}: {error.strerror}")) from None
    if len(usable) < len(found):
        raise SystemExit(1)


def _maps_dir() -> Path:
    if folder := current_configuration().settings.section(ArtillerySettings).maps_dir:
        return folder
    raise click.ClickException("Name a map, or set [battle] maps_dir.")


def _maps_at(path: Path) -> list[Path]:
    path.stat()
    if not path.is_dir():
        return [path.absolute()]
    if any(each.name.lower() == DESCRIPTION for each in path.iterdir()):
        return [path.resolve() if path.name in ("", "..") else path.absolute()]
    if found := maps_in(path.absolute()):
        return found
    raise click.ClickException(printable(f"{path} holds no {DESCRIPTION}, no folder and no PNG."))


def _judge(path: Path, usable: dict[str, GameMap]) -> None:
    try:
        if path.resolve().parent != BUILT_IN.resolve():
            check_name_is_free(path, usable)
        game_map = usable[name_of(path)] = read_map(path)
    except ValueError as error:
        click.echo(printable(f"{path.name} is left out: {error}"))
        return
    click.echo(printable(f"{path.name} can be played, as {game_map.title}."))
    for flaw in game_map.flaws:
        click.echo(printable(f"  {flaw}"))


def _readable_sides(path: Path) -> Iterator[tuple[str, Mask]]:
    """Those with too few places are among them, since that is when a drawing helps most."""
    with suppress(ValueError):
        yield from read_map(path, known_good=True).sides.items()


def _show(name: str, side: str, mask: Mask, pictures: Path | None) -> None:
    size, places = f"{mask.width} by {mask.height} pixels", len(firm_places(mask))
    heading = f"  Side {side}: {size}, {places} places to start ({FEWEST_PLACES} are needed)"
    if pictures is None:
        click.echo("\n".join([f"{heading}, marked v:", *_as_text(mask), ""]))
    else:
        pictures.mkdir(parents=True, exist_ok=True)
        _as_picture(mask).save(target := pictures / f"{name}-starts.png")
        click.echo(printable(f"{heading}, drawn in {target}"))


def _ground(mask: Mask) -> Image.Image:
    return Image.frombytes("1", (mask.width, mask.height), mask.bits).convert("L")


def _as_text(mask: Mask) -> list[str]:
    # A character is about twice as tall as it is wide.
    rows = max(2, min(round(_COLUMNS * mask.height / mask.width / 2), _MOST_ROWS))
    shares = _ground(mask).resize((_COLUMNS, rows), Image.Resampling.BOX).tobytes()
    cells = ["#" if share > 127 else "." if share > 15 else " " for share in shares]
    for x, y in firm_places(mask):
        row = max(0, round(y * rows / mask.height) - 1)
        cells[row * _COLUMNS + x * _COLUMNS // mask.width] = click.style("v", "red", bold=True)
    return [f"  |{''.join(cells[at : at + _COLUMNS])}|" for at in range(0, len(cells), _COLUMNS)]


def _as_picture(mask: Mask) -> Image.Image:
    picture = Image.new("RGB", (mask.width, mask.height), _SKY)
    picture.paste(_GROUND, mask=_ground(mask))
    pen = ImageDraw.Draw(picture)
    for x, y in firm_places(mask):
        pen.polygon([(x, y), (x - 6, y - 24), (x + 6, y - 24)], _PIN)
    return picture
