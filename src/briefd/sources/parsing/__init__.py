"""From bytes to items. This runs in a parser process, so it imports neither the database nor the settings."""
