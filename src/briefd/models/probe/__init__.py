"""`briefd models probe`: measuring what a model can take."""
