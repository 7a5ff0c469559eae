"""Games in Matrix rooms."""
