"""The home and its files, read into typed values."""
