"""A type's primal problem and the way from it to the dual, as the worked solution prints them."""

from typing import NamedTuple

# In the formulas, POINT stands for x_i or φ(x_i), and a name in «» for that parameter or its value.
POINT = "POINT"
F_AT_POINT = rf"w \cdot {POINT} + b"
HALF_NORM = r"\frac{1}{2} \| w \|^2"


class Primal(NamedTuple):
    """The formulas are LaTeX."""

    aim: str  # a sentence or two, with mathematics between dollar signs
    objective: str
    constraints: str
    multipliers: str  # their names
    penalties: str  # what the Lagrangian adds to the objective
    # Each variable, and what follows where the Lagrangian's derivative by it is 0.
    stationary: tuple[tuple[str, str], ...]
