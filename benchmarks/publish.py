"""`python -m benchmarks.publish FILE` rewrites the figures in docs/ from what --save wrote."""

from pathlib import Path

import click

from benchmarks import report, targets
from benchmarks.chart import chart

_DOCS = Path(__file__).parent.parent / "docs"
_MARK = "<!-- The rest of this page is written by `make bench`. -->\n"
_CHART = "![CPU time and latency, beside other servers](images/performance.svg)"


def write_docs(saved: Path) -> None:
    """Rewrite the table and the chart of docs/performance.md."""
    rows = [row for suite in report.read_saved(saved).values() for row in suite]
    page = _DOCS / "performance.md"
    prose = page.read_text(encoding="utf-8").partition(_MARK)[0]
    page.write_text(f"{prose}{_MARK}\n{_CHART}\n\n{targets.table(rows)}\n", encoding="utf-8")
    (_DOCS / "images" / "performance.svg").write_text(chart(rows), encoding="utf-8")


@click.command()
@click.argument("saved", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(saved: Path) -> None:
    """Rewrite the table and the chart of docs/performance.md, without measuring again."""
    try:
        write_docs(saved)
    except ValueError as error:
        raise click.ClickException(f"{error}.") from None


if __name__ == "__main__":
    main()
