"""Small problems solved again in fractions, for checking against work done on paper."""
