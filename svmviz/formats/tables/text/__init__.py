"""Delimited text, from bytes to records."""
