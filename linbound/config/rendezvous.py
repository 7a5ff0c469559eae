"""The settings of the rendezvous."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import Section


class RendezvousSettings(Section):
    """The meeting place for `linbound winter bridge`."""

    file = "winter.ini"

    enabled: bool = Field(default=False, description="Whether bridges may meet here.")
    port: values.Port = Field(default=6548, description="The UDP port, or `off`.")
