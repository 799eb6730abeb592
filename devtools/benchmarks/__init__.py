"""Benchmarks that an owner never needs. Run each with `python -m`."""

import companion.bench  # noqa: F401  (it sets up the same conditions for every benchmark)
