"""What a host runs a server with: admin commands, metrics, clusters and load tests."""
