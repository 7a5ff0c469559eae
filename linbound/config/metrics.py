"""The settings of metrics."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import MAIN_FILE, Section


class MetricsSettings(Section):
    """Prometheus metrics and the health check."""

    file = MAIN_FILE

    port: values.Port = Field(default=6590, description="The TCP port, or `off`.")
