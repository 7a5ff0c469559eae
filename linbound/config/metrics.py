"""The settings of metrics."""

from typing import Annotated

from pydantic import Field

from linbound.config import values
from linbound.config.section import Section
from linbound.net.addresses import format_endpoint
from linbound.net.origins import Origin


def _host(text: str) -> str:
    try:
        return Origin.parse(f"http://{format_endpoint(text, 80)}").host
    except ValueError:
        raise ValueError(f"{text!r} is not a host name or an address, with no port") from None


_Hosts = Annotated[tuple[str, ...], values.listed(_host, "none"), values.joined("none")]


class MetricsSettings(Section):
    """Prometheus metrics at /metrics and the health check at /health, over plain HTTP."""

    port: values.Port = Field(default=6590, description="The TCP port, or `off`.")
    interface: values.Interfaces = Field(
        default=("127.0.0.1",),
        description="The numeric addresses to listen on, or `all`. Whoever can reach them may "
        "read the metrics. `[daemon] interface` does not apply.",
    )
    allowed_hosts: _Hosts = Field(
        default=(),
        description="Public names and addresses under which the port answers, such as "
        "`games.example.org`. Local names and its own addresses need no listing.",
    )
