"""The geometry of what is drawn: surfaces, contours, overlays and 3-D."""
