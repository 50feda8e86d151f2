"""Finding passages in past reports, and in the items that they cited."""
