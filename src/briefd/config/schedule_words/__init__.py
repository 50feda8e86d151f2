"""Schedules in words: `vocabulary` makes tokens, `grammar` reads them, and a `rule` gives cron lines."""
