"""Slow work on the model on screen, which waits while a picture is being made."""
