"""What a daemon runs on: listeners, certificates, workers, signals and the state folder."""
