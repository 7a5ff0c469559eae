"""The settings of the rendezvous."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import Section

PORT = 6548


class RendezvousSettings(Section):
    """The meeting place for `linbound winter bridge`."""

    file = "winter.ini"

    enabled: bool = Field(default=False, description="Whether bridges may meet here.")
    port: values.Port = Field(default=PORT, description="The UDP port, or `off`.")
    max_meetings: values.Count = Field(
        default=1000, description="How many bridges may be hosted at once."
    )
    relay_kib_per_second: values.Count = Field(
        default=32,
        description="How much is relayed for each hosted bridge whose NATs cannot be punched. "
        "Bursts of five seconds' worth pass.",
    )
