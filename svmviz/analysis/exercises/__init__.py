"""Homework problems that can be solved on paper, and the text of their sheet and key."""
