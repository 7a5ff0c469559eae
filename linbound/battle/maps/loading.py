"""Finds the built-in maps and the host's."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from linbound.battle.maps.folder import DESCRIPTION, GameMap, is_lone_picture, name_of, read_map

BUILT_IN = Path(__file__).with_name("built_in")
DEFAULT_MAP = "highlands"


def load_maps(
    maps_dir: Path | None, earlier: Mapping[str, GameMap] = {}
) -> tuple[dict[str, GameMap], list[str]]:
    """Return the maps by name, the default first, and a line for each thing left out.

    One of the `earlier` maps stands in for its files if they can no longer be read.
    """
    maps = dict(built_in_maps())
    if maps_dir is None:
        return maps, []
    spare = {name: replace(each, on_disk=False) for name, each in earlier.items()}
    try:
        paths = maps_in(maps_dir)
        if (maps_dir / DESCRIPTION).exists():
            cause = f"{str(maps_dir)!r} is itself a map: name the folder that holds it"
            return maps | spare | maps, [cause]
    except OSError as error:
        return maps | spare | maps, [f"no maps were read from {str(maps_dir)!r}: {error.strerror}"]
    reasons = []
    for path in paths:
        name = name_of(path)
        try:
            check_name_is_free(path, maps)
            maps[name] = read_map(path)
        except ValueError as error:
            if name in spare and name not in maps:
                maps[name] = spare[name]
                reasons.append(f"map {path.name!r} stays as it was: {error}")
            else:
                reasons.append(f"map {path.name!r} is left out: {error}")
        else:
            reasons += [f"map {path.name!r}: {flaw}" for flaw in maps[name].flaws]
    return maps, reasons


@cache
def built_in_maps() -> Mapping[str, GameMap]:
    folders = sorted(maps_in(BUILT_IN), key=lambda folder: folder.name != DEFAULT_MAP)
    return {folder.name: read_map(folder, known_good=True) for folder in folders}


def maps_in(parent: Path) -> list[Path]:
    """The folders and lone pictures. A folder comes before a picture of the same name."""
    # Version control and archivers leave folders such as .git and __MACOSX.
    return sorted(
        path
        for path in parent.iterdir()
        if not path.name.startswith((".", "__")) and (path.is_dir() or is_lone_picture(path))
    )


def check_name_is_free(path: Path, maps: Mapping[str, GameMap]) -> None:
    if (name := name_of(path)) in built_in_maps():
        raise ValueError("a built-in map has that name")
    if name in maps:
        raise ValueError("another map has that name")
