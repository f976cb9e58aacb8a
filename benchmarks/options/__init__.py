"""Option files that the benchmarks time."""
