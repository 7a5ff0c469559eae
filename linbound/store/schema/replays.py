"""The logs of finished matches."""
