"""Chat, friends and guilds, and how a message reaches any player."""
