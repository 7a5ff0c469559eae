"""quick_match."""
