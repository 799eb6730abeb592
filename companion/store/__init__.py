"""One move log per game, in SQLite."""
