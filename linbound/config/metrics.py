"""The settings of metrics."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import MAIN_FILE, Section


class MetricsSettings(Section):
    """Prometheus metrics at /metrics and the health check at /health, over plain HTTP."""

    file = MAIN_FILE

    port: values.Port = Field(default=6590, description="The TCP port, or `off`.")
    interface: values.Interfaces = Field(
        default=("127.0.0.1",),
        description="The numeric addresses to listen on, or `all`. Whoever can reach them may "
        "read the metrics. `[daemon] interface` does not apply.",
    )
