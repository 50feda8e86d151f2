"""Finding a report's figures and quotations in what its run read. Pure functions, and no model."""
