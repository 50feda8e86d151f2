"""`briefd models try`: invented cases, run as ordinary tasks and judged by code."""
