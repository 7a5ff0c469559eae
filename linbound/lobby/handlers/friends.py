"""friends."""
