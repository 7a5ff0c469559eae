"""Programs that make the project's assets. They are not installed."""
