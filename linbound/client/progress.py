"""The client's methods for ratings, statistics and the shop."""

from linbound.client.session import Session


class ProgressRequests(Session):
    """Part of Client."""
