"""The parts of a picture that show its points: as marks, as shares of colour, and by name."""
