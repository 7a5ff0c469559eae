"""Datagrams over TLS, each behind a two-byte length, for networks that block UDP."""
