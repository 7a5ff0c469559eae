"""The LinBound client library."""
