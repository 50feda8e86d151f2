"""The stage `edit`: from a run's items to the stories that it tells."""
