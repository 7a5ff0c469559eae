"""Writes etc/*.ini and the table in docs/configuration.md from the declared settings."""

import re
from pathlib import Path

from linbound.config.settings import sections
from linbound.config.template import default_texts, starter_files

ROOT = Path(__file__).parent.parent


def sources() -> dict[Path, str]:
    """The text of each file."""
    table = "".join(
        f"| `{name}.{key}` | {f'`{default}`' if default else 'empty'} "
        f"| {section.model_fields[key].description} |\n"
        for name, section in sections().items()
        for key, default in default_texts(section).items()
    )
    page = ROOT / "docs" / "configuration.md"
    manual = re.sub(r"(?m)(^\| `\w+\.\w+` \|.*\n)+", lambda _: table, page.read_text("utf-8"))
    return {page: manual} | {ROOT / "etc" / name: text for name, text in starter_files().items()}
