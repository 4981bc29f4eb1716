"""Figures, animations and other exports."""
