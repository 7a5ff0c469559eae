"""boardgame.io, the Node framework for turn-based games."""
