"""The benchmarks that open a real window."""
