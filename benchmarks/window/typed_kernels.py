"""A drag with a typed kernel, beside one with the built-in RBF kernel. The target is 3×."""

import statistics

from benchmarks.measure import heading, line, ms
from benchmarks.window.driver import Driver, two_lines

POINTS, RUNS = 500, 3
# One for each way in which a formula is handled: a power of dot, another polynomial, two that the
# rules prove to be kernels, one whose matrix must be tested, and one that fails that test.
FORMULAS = (
    "(dot + 1)^2",
    "x1*z1 + 2*x2*z2 + dot^2",
    "exp(-gamma*dist^2)",
    "1 / (1 + dist^2)",
    "cos(x1 - z1) * cos(x2 - z2)",
    "tanh(dot/10)",
)

driver = Driver()


def drag(**settings: object) -> float:
    driver.load(two_lines(POINTS, **settings))
    return driver.drag_support()


heading(f"A drag at {POINTS} points, medians of {RUNS} runs", "Formula", "RBF", "Typed", "Ratio")
for formula in FORMULAS:
    # The two take turns, so that both meet the same noise.
    runs = [(drag(kernel="rbf"), drag(kernel="formula", formula=formula)) for _ in range(RUNS)]
    rbf, typed = map(statistics.median, zip(*runs, strict=True))
    line(f"`{formula}`", ms(rbf), ms(typed), f"{typed / rbf:.1f}×")
driver.close()
