"""Turn-based games over Matrix."""
