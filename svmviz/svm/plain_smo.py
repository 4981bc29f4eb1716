"""Sequential minimal optimisation for a two-class SVM, as a textbook has it. Start reading here.

The dual problem is

    maximise  Σαᵢ − ½ ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ   subject to  0 ≤ αᵢ ≤ C  and  Σαᵢyᵢ = 0,

and the model is f(x) = Σ αᵢyᵢK(xᵢ, x) + b. One α cannot change alone and keep Σαᵢyᵢ = 0, so SMO
changes two at a time. `solvers/smo.py` takes the same step, compiled and for every type of SVM.
The tests check the fast solvers against this one.
"""

import numpy as np

from svmviz.arrays import Floats

_LEAST_ETA = 1e-12  # Two points on one spot have η = 0. With this, their step runs to a bound.


def solve(K: Floats, y: Floats, C: float, tol: float = 1e-6) -> tuple[Floats, float]:
    """α and b, for the kernel matrix K, labels y of −1 and +1, and a finite C."""
    alpha = np.zeros(len(y))
    while True:
        # Each point's error f(xᵢ) − yᵢ, without b, which cancels when two errors are compared.
        error = K @ (alpha * y) - y

        # A step raises αᵢyᵢ and lowers αⱼyⱼ. It gains most steeply where the errors differ most.
        can_rise = np.where(y > 0, alpha < C, alpha > 0)
        can_fall = np.where(y > 0, alpha > 0, alpha < C)
        i = np.where(can_rise, error, np.inf).argmin()
        j = np.where(can_fall, error, -np.inf).argmax()
        if error[j] - error[i] <= tol:  # No pair gains: these are the KKT conditions.
            b = -(error[i] + error[j]) / 2
            return alpha, float(b)

        # Along this direction the objective is a parabola, with second derivative −η.
        eta = max(K[i, i] + K[j, j] - 2 * K[i, j], _LEAST_ETA)
        step_to_peak = (error[j] - error[i]) / eta

        # Go to its peak, unless one of the two multipliers meets 0 or C first.
        room_i = C - alpha[i] if y[i] > 0 else alpha[i]
        room_j = alpha[j] if y[j] > 0 else C - alpha[j]
        step = min(step_to_peak, room_i, room_j)
        alpha[i] += y[i] * step
        alpha[j] -= y[j] * step
