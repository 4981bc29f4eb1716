"""The types of model, one to a file and listed in `catalog`."""
