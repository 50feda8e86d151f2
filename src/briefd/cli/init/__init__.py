"""`init`, and its questions."""
