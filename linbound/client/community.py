"""The client's methods for friends, guilds and moderation."""

from linbound.client.session import Session


class CommunityRequests(Session):
    """Part of Client."""
