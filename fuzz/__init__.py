"""Coverage-guided fuzzing of the parsers and of request sequences. See docs/testing.md."""
