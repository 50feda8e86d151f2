"""`briefd check`: finding tomorrow's failure today."""
