"""Kernels and feature maps that the user types. The text is parsed as data, and never executed."""
