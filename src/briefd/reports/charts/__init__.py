"""Charts of the tables that a run read. The model chooses what to draw, and code supplies the values."""
