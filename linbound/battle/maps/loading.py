"""Finds the built-in maps and the host's."""

from pathlib import Path

from linbound.battle.maps.folder import DESCRIPTION, GameMap, read_map

BUILT_IN = Path(__file__).with_name("built_in")
DEFAULT_MAP = "highlands"


def load_maps(maps_dir: Path | None) -> tuple[dict[str, GameMap], list[str]]:
    """Return the maps by name, the default first, and a line for each thing left out."""
    built_in = sorted(_map_folders(BUILT_IN), key=lambda folder: folder.name != DEFAULT_MAP)
    maps = {folder.name: read_map(folder, known_good=True) for folder in built_in}
    if maps_dir is None:
        return maps, []
    try:
        folders = _map_folders(maps_dir)
        if (maps_dir / DESCRIPTION).exists():
            return maps, [f"{str(maps_dir)!r} is itself a map: name the folder that holds it"]
    except OSError as error:
        return maps, [f"no maps were read from {str(maps_dir)!r}: {error.strerror}"]
    reasons = []
    for folder in folders:
        try:
            if folder.name in maps:
                raise ValueError("a built-in map has that name")
            maps[folder.name] = read_map(folder)
        except ValueError as error:
            reasons.append(f"map {folder.name!r} is left out: {error}")
        else:
            reasons += [f"map {folder.name!r}: {flaw}" for flaw in maps[folder.name].flaws]
    return maps, reasons


def _map_folders(parent: Path) -> list[Path]:
    # Version control and archivers leave folders such as .git and __MACOSX.
    return sorted(
        path for path in parent.iterdir() if path.is_dir() and not path.name.startswith((".", "__"))
    )
