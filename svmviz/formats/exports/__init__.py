"""Points, models and solutions, written for other programs."""
