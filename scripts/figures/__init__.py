"""Draws the pictures of the README and the manual with the app itself."""
