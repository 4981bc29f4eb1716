"""The controls around the plot."""
