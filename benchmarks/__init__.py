"""Timings beside scikit-learn, as ratios within one run. docs/performance.md has the method."""
