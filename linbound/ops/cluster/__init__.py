"""Joins a daemon to other worlds through Valkey or Redis. One that is alone never imports this."""
