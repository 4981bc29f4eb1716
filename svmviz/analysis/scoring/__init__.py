"""A fit's figures: its summary, its scores and the search for good settings."""
