"""The worked solution. `solution.py` puts its sections in order."""

from svmviz.analysis.explain.worked.solution import worked_solution

__all__ = ["worked_solution"]
