"""Running the daemon from the host's shell."""
