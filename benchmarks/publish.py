"""`python -m benchmarks.publish FILE` rewrites the figures in docs/ from what --save wrote."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from benchmarks import report
from benchmarks.__main__ import SUITES
from benchmarks.chart import relay_chart
from benchmarks.report import Row
from benchmarks.targets import TARGETS, verdict

_DOCS = Path(__file__).parent.parent / "docs"
_MARK = "<!-- The rest of this page is written by `python -m benchmarks.publish`. -->\n"


@click.command()
@click.argument("saved", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(saved: Path) -> None:
    """Rewrite the tables and the chart of docs/performance.md."""
    try:
        suites = report.read_saved(saved)
    except ValueError as error:
        raise click.ClickException(f"{error}.") from None
    if missing := [name for name in SUITES if not suites.get(name)]:
        raise click.ClickException(f"{saved} has no figures for: {', '.join(missing)}.")
    page = _DOCS / "performance.md"
    prose = page.read_text(encoding="utf-8").partition(_MARK)[0]
    page.write_text(prose + _MARK + "\n".join(_sections(suites)) + "\n", encoding="utf-8")
    (_DOCS / "images" / "relay.svg").write_text(relay_chart(suites["relay"]), encoding="utf-8")


def _sections(suites: dict[str, list[Row]]) -> Iterator[str]:
    rows = [row for name in SUITES for row in suites[name]]
    yield "\n## Targets\n\n| work | target | verdict | measured |\n|---|---|---|---|"
    for target in TARGETS:
        yield f"| {' | '.join([target.subject, target.wording, *verdict(target, rows)])} |"
    yield "\n## Figures"
    for name in SUITES:
        yield from _table(name, suites[name])


def _table(suite: str, rows: Iterable[Row]) -> Iterator[str]:
    yield f"\n### `{suite}`\n\n{Row('work', 'cost', 'notes')}\n|---|---|---|"
    yield from map(str, rows)


if __name__ == "__main__":
    main()
