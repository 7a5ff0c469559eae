"""Settings written out as ini: the commented files to start from, and what is in effect."""

from textwrap import wrap

from linbound.config.errors import printable
from linbound.config.ini import quote
from linbound.config.loading import Configuration
from linbound.config.section import Section
from linbound.config.settings import sections

_PREAMBLE = """\
# Settings for linbound, each at its default. To change one, remove the # before it.
# Lists are separated by commas, and relative paths are relative to this file.
# `linbound config check` finds mistakes; `linbound config show` prints what is in effect.
"""


def default_texts(model: type[Section]) -> dict[str, str]:
    """Each key's default as it is written. One that depends on the machine is empty."""
    return {
        key: "" if model.model_fields[key].default_factory else text
        for key, text in _texts(model()).items()
    }


def starter_files() -> dict[str, str]:
    """The text of each commented file, by its name."""
    files: dict[str, str] = {}
    for name, model in sections().items():
        lines = [files.get(model.file, _PREAMBLE), f"[{name}]", *_comment(model.__doc__)]
        for key, text in default_texts(model).items():
            description = model.model_fields[key].description
            lines += ["", *_comment(description), f"#{_assignment(key, text)}"]
        files[model.file] = "\n".join(lines) + "\n"
    return files


def effective_settings(configuration: Configuration) -> str:
    """Every setting as ini, passwords hidden, with the origin of each that was given."""
    paragraphs = []
    for name, section in configuration.settings:
        lines = [f"[{name}]"]
        for key, text in _texts(section).items():
            origin = configuration.origins.get((name, key))
            note = f"  # from {printable(origin)}" if origin else ""
            lines.append(_assignment(key, text) + note)
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def _texts(section: Section) -> dict[str, str]:
    return {
        key: ("yes" if value else "no") if isinstance(value, bool) else str(value)
        for key, value in section.model_dump().items()
    }


def _assignment(key: str, text: str) -> str:
    return f"{key} = {quote(text)}".rstrip()


def _comment(text: str | None) -> list[str]:
    return wrap(text or "", width=90, initial_indent="# ", subsequent_indent="# ")
