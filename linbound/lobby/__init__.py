"""The LinBound service: connections, accounts, chat, rooms and matches."""
