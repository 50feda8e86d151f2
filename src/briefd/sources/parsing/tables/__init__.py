"""Tables as people save them: their totals, and their values for charts."""
