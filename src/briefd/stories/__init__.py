"""Grouping, recall and ranking, as pure functions."""
