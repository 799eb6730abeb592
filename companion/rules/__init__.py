"""The games' rules: pure, with no I/O, clock or randomness of their own."""
