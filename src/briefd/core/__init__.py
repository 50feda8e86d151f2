"""The words and small rules that every layer shares."""
