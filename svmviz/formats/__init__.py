"""The disk and the clipboard: tables in, scenes in and out, and exports."""
