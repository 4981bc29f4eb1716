"""Changes to a scene's settings, and the values that follow from its data."""
