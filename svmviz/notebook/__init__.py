"""The calls for a notebook or a script: plot, explain, show and load."""
