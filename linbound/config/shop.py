"""The settings of the shop."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import Section


class ShopSettings(Section):
    """What gold buys."""

    catalogue: values.OptionalFile = Field(
        default=None, description="An ini file that adds to the built-in catalogue, or changes it."
    )
