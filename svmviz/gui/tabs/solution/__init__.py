"""The Worked solution tab and its pages."""
