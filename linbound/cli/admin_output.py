"""How `linbound admin` prints: aligned text for people, or JSON for scripts."""

import json
import sys
import time
from collections.abc import Sequence
from datetime import timedelta

import click
from rich.cells import cell_len

from linbound.config.errors import printable
from linbound.ops.admin.control import Row

_TIMES = {"time", "since", "until", "last_seen"}


def _remember_json(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    context.meta["json"] = context.meta.get("json") or wanted


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_remember_json, help="Print JSON."
)


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def print_table(rows: Sequence[Row], if_empty: str) -> None:
    """Print rows under their headings. Nothing is cut short or wrapped, so that grep works."""
    if wants_json():
        click.echo(json.dumps(rows, indent=2))
    elif rows:
        headings = [name.replace("_", " ").upper() for name in rows[0]]
        _print_aligned([headings, *([_cell(*item) for item in row.items()] for row in rows)])
    else:
        click.echo(if_empty)


def print_record(row: Row) -> None:
    """Print one row, a field to a line."""
    if wants_json():
        click.echo(json.dumps(row, indent=2))
    else:
        _print_aligned([[name.replace("_", " "), _cell(name, row[name])] for name in row])


def print_with_link(row: Row) -> None:
    """Print a record, and at a terminal its link as a QR code."""
    import segno

    print_record(row)
    if row["link"] is None:
        click.echo(
            "There is no link: start the daemon with its web page, or set public_url.", err=True
        )
    elif not wants_json() and sys.stdout.isatty():
        segno.make_qr(row["link"]).terminal(compact=True, border=2)


def print_done(sentence: str, **facts: object) -> None:
    """Confirm an action."""
    click.echo(json.dumps({"ok": True, **facts}) if wants_json() else printable(sentence))


def _cell(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value in (None, "", []) or (value == 0 and name in ("room", "until", "last_seen")):
        return "-"
    if isinstance(value, int) and name in _TIMES:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(value))
    if isinstance(value, int) and name == "uptime":
        return str(timedelta(seconds=value))
    return printable(", ".join(value) if isinstance(value, list) else value)


def _print_aligned(lines: list[list[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        for line in lines
    )
    click.echo("\n".join("  ".join(cells).rstrip() for cells in padded))
