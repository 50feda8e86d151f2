"""A model's answer: the report inside it, or why it holds none."""
