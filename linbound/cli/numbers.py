"""Numbers on the command line."""

from math import isnan
from typing import Any

import click


class NumberRange(click.FloatRange):
    """Unlike `FloatRange`, it refuses NaN, which is neither below nor above any bound."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if isnan(number):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number
