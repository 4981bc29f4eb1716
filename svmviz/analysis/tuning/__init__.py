"""The cross-validated search for good settings. Start at `search.py`."""
