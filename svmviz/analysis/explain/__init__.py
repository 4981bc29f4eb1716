"""The worked solution and the solver's steps, as text with mathematics."""
