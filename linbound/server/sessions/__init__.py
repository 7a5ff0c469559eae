"""Connections, the requests that come on them, and who is logged in on each."""
