"""The table: one thread that joins rules, store, camera, panel and phones."""
