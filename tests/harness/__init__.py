"""Real processes, real clients and a real browser, for the tests and the benchmark."""
