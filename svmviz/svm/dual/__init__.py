"""The dual problem, a point on the way to its solution, and what can be said of that point."""
