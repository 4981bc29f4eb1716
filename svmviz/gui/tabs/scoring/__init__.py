"""The Scores tab and its pages."""
