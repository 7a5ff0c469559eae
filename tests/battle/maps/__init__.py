"""Tests for reading maps."""
