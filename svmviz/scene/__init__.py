"""What the user made: points, classes, settings, and the edits between them."""
