"""Builds the app: a folder that runs on a machine with no Python."""
