"""Checks, pages and publishing."""
