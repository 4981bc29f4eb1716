"""A table's columns, and the maps from them to a model's variables and to the plot."""
