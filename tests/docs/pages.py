"""Reads the pages under docs/."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def example(page, language, under=""):
    """A page's first block of code in this language, or the first under a heading."""
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.search(rf"# {under}.*?```{language}\n(.*?)```", text, re.DOTALL)[1]


def table_rows(text):
    """The rows of every table in some Markdown, each a dict from column heading to cell."""
    rows, headings = [], None
    for line in text.splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if not line.startswith("|"):
            headings = None
        elif headings is None:
            headings = cells
        elif not cells[0].startswith("---"):
            rows.append(dict(zip(headings, cells, strict=False)))
    return rows


def rows_with(heading, page="*.md"):
    """The rows of those tables of a page, by default of all pages, that have this column."""
    return [
        row
        for path in sorted(DOCS.glob(page))
        for row in table_rows(path.read_text(encoding="utf-8"))
        if heading in row
    ]
