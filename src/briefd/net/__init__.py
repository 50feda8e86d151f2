"""Fetching with limits and guards."""
