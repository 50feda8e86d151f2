"""`briefd why`: what happened in a run, what had changed, and what to do."""
