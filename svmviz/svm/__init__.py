"""The mathematics: kernels, the dual problem, its solvers and the fitted model."""
