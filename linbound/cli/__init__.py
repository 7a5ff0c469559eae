"""The `linbound` command."""
