"""A message as a chat takes it: in its markup, and in parts that fit."""
