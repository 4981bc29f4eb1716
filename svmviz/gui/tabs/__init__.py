"""The tabs: the points, the solver's steps, the worked solution, the scores and tuning."""
