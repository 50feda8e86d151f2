"""Model cards, the output budget, the argument loader and the providers."""
