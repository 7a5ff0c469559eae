"""Carries winter between two networks that are each behind a NAT."""
