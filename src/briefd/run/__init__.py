"""A run from its sources to its outcome."""
