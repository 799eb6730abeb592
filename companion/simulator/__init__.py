"""A simulated table and players, for the demo, tests and benchmarks."""
