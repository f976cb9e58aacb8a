"""What the tests and the benchmarks share: FastJet as the oracle, and files in every layout."""
