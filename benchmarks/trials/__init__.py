"""Long trials of the promises in docs/reliability.md, each on a daemon of its own on loopback."""
