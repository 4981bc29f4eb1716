"""The methods that solve the dual problem."""
