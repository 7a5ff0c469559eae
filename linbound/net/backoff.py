"""How long a client waits between attempts to reach a server."""

from collections.abc import Iterator
from random import uniform

FIRST_SECONDS = 0.25
LONGEST_SECONDS = 5


def retry_delays() -> Iterator[float]:
    """Delays that double up to a limit. The jitter spreads out a crowd that was lost together."""
    most = FIRST_SECONDS
    while True:
        yield uniform(most / 2, most)
        most = min(2 * most, LONGEST_SECONDS)
