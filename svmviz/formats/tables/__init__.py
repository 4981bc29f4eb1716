"""Reading tables, from files and from the clipboard."""
