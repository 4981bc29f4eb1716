"""The reader behind `Table`."""
