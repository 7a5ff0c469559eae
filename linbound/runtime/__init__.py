"""Putting a daemon together: listeners, certificates, workers, signals and the state folder."""
