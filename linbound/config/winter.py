"""The settings in winter.ini."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import Section


class WinterSettings(Section):
    """winter, where archers shoot at a zombie."""

    file = "winter.ini"

    enabled: bool = Field(default=True, description="Whether to serve winter.")
    port: values.Port = Field(
        default=6546, description="The UDP port, for DTLS and plaintext, or `off`."
    )
    tls_port: values.Port = Field(default=6546, description="The TCP port for TLS, or `off`.")
    plaintext_from: values.InheritedAddresses = Field(
        default=None,
        description="Who may play unencrypted. Empty means the same as in `[daemon]`. Here "
        "`anywhere` counts as `lan`, since a forged address would draw a flood.",
    )
