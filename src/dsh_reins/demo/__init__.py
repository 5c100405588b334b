"""`reins demo`, and the throw-away DSH that it shares with the tests and benchmarks."""
