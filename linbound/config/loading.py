"""Find the files, apply the overrides, and remember where each value came from."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from linbound.config import values
from linbound.config.errors import ConfigError
from linbound.config.ini import read_ini
from linbound.config.section import MAIN_FILE, Conflict, Section
from linbound.config.settings import Settings, sections
from linbound.plugins import GAMES, SERVICES, find_plugins

LOCAL_FOLDER = Path("etc")
SYSTEM_FOLDER = Path("/etc/linbound")
_FILE = get_args(values.OptionalFile)[0]
_FOLDER = get_args(values.OptionalFolder)[0]
_OVERRIDE = re.compile(r"([^.=:]+)\.([^=:]+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Configuration:
    """The settings, the files that were read, and the file or option behind each given value."""

    settings: Settings = field(default_factory=Settings)
    files: tuple[Path, ...] = ()
    origins: Mapping[tuple[str, str], str] = field(default_factory=dict)

    def is_default(self, section: str, key: str) -> bool:
        """Whether no file and no override gave this setting."""
        return (section, key) not in self.origins

    def error(self, section: str, key: str, cause: str) -> ConfigError:
        """The error for a value that turned out not to work, such as a port in use."""
        return _error(self.origins.get((section, key), "default settings"), section, key, cause)


@dataclass(frozen=True)
class _Entry:
    """A value as it was given, and the folder that a path in it is relative to."""

    section: str
    key: str
    text: str = field(repr=False)
    origin: str
    folder: Path


def load(path: Path | None, overrides: Sequence[str]) -> Configuration:
    """Read a file, a folder or the usual places, then `section.key=value` overrides.

    Raises ConfigError at the first mistake.
    """
    given = [_parse_override(override) for override in overrides]
    files = _without_data_files(_find_files(path), given)
    entries: dict[tuple[str, str], _Entry] = {}
    for file in files:
        for entry in _read_entries(file):
            earlier = entries.setdefault((entry.section, entry.key), entry)
            if earlier is not entry:
                raise _error(file, entry.section, entry.key, f"already set in {earlier.origin}")
    for entry in given:
        entries[entry.section, entry.key] = entry
    validated = {
        name: _validate(
            name, {entry.key: entry for entry in entries.values() if entry.section == name}
        )
        for name in sections()
    }
    origins = {name: entry.origin for name, entry in entries.items()}
    configuration = Configuration(Settings.model_validate(validated), files, origins)
    settings = configuration.settings
    if settings.cluster.url and not (settings.daemon.database or "").startswith("postgres"):
        cause = "worlds cannot share SQLite; set [daemon] database to a postgresql:// URL"
        raise configuration.error("cluster", "url", cause)
    return configuration


def named_paths(configuration: Configuration) -> dict[str, Path]:
    """The files and folders that settings name, by `section.key`."""
    return {
        f"{name}.{key}": value
        for name, section in configuration.settings
        for key, value in section
        if value is not None and _is_path(name, key)
    }


def given_paths(path: Path | None, overrides: Sequence[str]) -> dict[str, Path]:
    """What `named_paths` will give after a `load`, which may fail until those things exist."""
    entries: list[_Entry] = []
    for file in settings_at(path)[1]:
        with suppress(ConfigError):  # It may be a data file.
            entries += _known_entries(file)
    entries += map(_parse_override, overrides)
    last = {f"{each.section}.{each.key}": each for each in entries}
    return {
        name: each.folder / os.path.expanduser(each.text)  # noqa: PTH111
        for name, each in last.items()
        if _is_path(each.section, each.key) and each.text.lower() not in ("", "none")
    }


def settings_at(path: Path | None) -> tuple[Path, tuple[Path, ...]]:
    """The file or folder that `load` would read, which need not exist, and its files."""
    if path is None:
        is_local = os.path.lexists(LOCAL_FOLDER / MAIN_FILE) or not os.path.lexists(SYSTEM_FOLDER)
        path, files = LOCAL_FOLDER if is_local else SYSTEM_FOLDER, _find_files(None)
        return path.absolute(), files
    path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        return path, _files_in(path)
    return path, (path,) if os.path.lexists(path) else ()


def _is_path(section: str, key: str) -> bool:
    return sections()[section].model_fields[key].annotation in (_FILE, _FOLDER)


def _find_files(path: Path | None) -> tuple[Path, ...]:
    # os.path, since pathlib raises for a folder that may not be searched or an unknown ~user.
    if path is not None:
        path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111
        files = _files_in(path) if os.path.isdir(path) else (path,)  # noqa: PTH112
        if not files:
            raise ConfigError(path, "this folder holds no .ini file")
        return files
    if os.path.lexists(LOCAL_FOLDER / MAIN_FILE):
        return _files_in(LOCAL_FOLDER.absolute())
    return _files_in(SYSTEM_FOLDER) if os.path.lexists(SYSTEM_FOLDER) else ()


def _files_in(folder: Path) -> tuple[Path, ...]:
    try:
        files = sorted(folder.iterdir())
    except OSError as error:
        raise ConfigError(folder, error.strerror) from None
    # Editors and macOS leave hidden companions that also end in .ini.
    return tuple(
        file for file in files if file.suffix.lower() == ".ini" and not file.name.startswith(".")
    )


def _without_data_files(files: tuple[Path, ...], given: Iterable[_Entry]) -> tuple[Path, ...]:
    """A file that a setting names, such as a balance file, may lie among the settings."""
    entries = list(given)
    for file in files:
        with suppress(ConfigError):  # If it does hold settings, the mistake is reported later.
            entries += [entry for entry in _known_entries(file) if not _names(entry, file)]
    return tuple(file for file in files if not any(_names(entry, file) for entry in entries))


def _known_entries(file: Path) -> Iterator[_Entry]:
    """A file's entries. Unknown keys are skipped, so that a typo hides none of the others."""
    for header, texts in read_ini(file).items():
        for key, text in texts.items():
            with suppress(ConfigError):
                yield _entry(file, _known_section(file, header), key, text)


def _names(entry: _Entry, file: Path) -> bool:
    if sections()[entry.section].model_fields[entry.key].annotation != _FILE:
        return False
    try:
        return file.samefile(entry.folder / Path(entry.text).expanduser())
    except (OSError, RuntimeError, ValueError):
        return False


def _read_entries(file: Path) -> Iterator[_Entry]:
    for header, texts in read_ini(file).items():
        if _is_left_over(header.strip().lower(), texts):
            continue
        section = _known_section(file, header)
        for key, text in texts.items():
            yield _entry(file, section, key, text)


def _is_left_over(name: str, texts: Mapping[str, str]) -> bool:
    """Whether a section belongs to a game or service that does not load, or that was removed.

    One that was removed is known only by a heading that sets nothing and is not a misspelling.
    """
    if name in sections():
        return False
    if any(entry.name.lower() == name for entry in find_plugins(GAMES, SERVICES)):
        return True
    return not texts and not get_close_matches(name, sections(), cutoff=0.8)


def _entry(file: Path, section: str, key: str, text: str) -> _Entry:
    return _Entry(section, _known_key(file, section, key), text, str(file), file.parent)


def _parse_override(override: str) -> _Entry:
    origin = "--set"
    parts = _OVERRIDE.fullmatch(override)
    if parts is None:
        name = re.split(r"[=:\s]", override)[0]
        raise ConfigError(f"{origin} {name}", "write section.key=value, as in linbound.port=6545")
    section = _known_section(origin, parts[1])
    return _Entry(section, _known_key(origin, section, parts[2]), parts[3].strip(), origin, Path())


def _known_section(origin: object, spelling: str) -> str:
    section = spelling.strip().lower()
    if section not in sections():
        raise ConfigError(origin, f"[{spelling}]", f"unknown section; {_hint(section, sections())}")
    return section


def _known_key(origin: object, section: str, spelling: str) -> str:
    key = spelling.strip().lower()
    keys = sections()[section].model_fields
    if key in keys:
        return key
    homes = [f"[{name}]" for name, model in sections().items() if key in model.model_fields]
    hint = f"it belongs in {' or '.join(homes)}" if homes else _hint(key, keys)
    raise _error(origin, section, key, f"unknown key; {hint}")


def _hint(name: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(name, known, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"expected one of {', '.join(known)}"


def _validate(section: str, entries: Mapping[str, _Entry]) -> Section:
    try:
        return sections()[section].model_validate(
            {key: entry.text for key, entry in entries.items()},
            context={key: entry.folder for key, entry in entries.items()},
        )
    except ValidationError as error:
        mistake = error.errors()[0]
    raised = mistake.get("ctx", {}).get("error")
    suspects = raised.keys if isinstance(raised, Conflict) else (str(mistake["loc"][0]),)
    entry = next(entries[key] for key in suspects if key in entries)
    cause = raised or mistake["msg"].replace("Input", repr(entry.text), 1)
    raise _error(entry.origin, section, entry.key, cause)


def _error(origin: object, section: str, key: str, cause: object) -> ConfigError:
    return ConfigError(origin, f"[{section}] {key}", cause)
