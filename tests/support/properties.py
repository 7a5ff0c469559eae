"""Settings for property tests."""

from hypothesis import HealthCheck, settings


def seeded(examples=200):
    """The same examples on every run, with no time limit and no files."""
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
