"""Documents with mathematics, set for the screen and for PDF."""
