"""Everything that is kept on disk, and the only SQL."""
