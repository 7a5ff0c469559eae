"""Run `python -m tools.draw_maps [NAME]...` to draw the built-in maps."""

import click

from linbound.battle.maps.loading import BUILT_IN
from tools.draw_maps import canyon, glacier, grotto, highlands, skygarden
from tools.draw_maps.design import write_map

DESIGNS = {
    "highlands": highlands.DESIGN,
    "canyon": canyon.DESIGN,
    "glacier": glacier.DESIGN,
    "grotto": grotto.DESIGN,
    "skygarden": skygarden.DESIGN,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(DESIGNS)))
def main(names: tuple[str, ...]) -> None:
    """Draw the named built-in maps, or all of them."""
    for name in names or DESIGNS:
        write_map(DESIGNS[name], BUILT_IN / name)


if __name__ == "__main__":
    main()
