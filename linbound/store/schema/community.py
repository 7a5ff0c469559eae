"""Friends, guilds and moderation."""
