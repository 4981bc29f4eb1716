"""From bytes to records: one file for each format, all listed in `catalog`."""
