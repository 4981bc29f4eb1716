"""The widgets, colours and helpers that every part of the window uses."""
