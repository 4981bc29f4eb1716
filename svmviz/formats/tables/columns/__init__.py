"""From records to columns of numbers, dates, categories or text."""
