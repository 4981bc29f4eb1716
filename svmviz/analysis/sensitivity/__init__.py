"""How much a model changes with its sample of points, and with C."""
