"""The settings of the web server."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import MAIN_FILE, Section


class WebSettings(Section):
    """The browser client, and WebSocket for every game."""

    file = MAIN_FILE

    enabled: bool = Field(default=True, description="Whether to serve browsers.")
    port: values.Port = Field(default=6580, description="The TCP port for HTTP, or `off`.")
    tls_port: values.Port = Field(default=6581, description="The TCP port for HTTPS, or `off`.")
