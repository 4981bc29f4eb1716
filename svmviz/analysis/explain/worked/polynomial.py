"""A polynomial kernel's features φ, the normal w among them, and f multiplied out."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from svmviz.analysis.explain.prose import Block, Formula, Paragraph, rounded_tex, signed_sum
from svmviz.analysis.explain.worked.answer import heading, times
from svmviz.analysis.explain.worked.numbers import CANCELLED, NEGLIGIBLE, Numbers, root_tex
from svmviz.analysis.fit import Fit
from svmviz.svm.exact.rational import short_fraction

_MOST_FEATURES = 28  # Two coordinates have this many at degree 6. More are too many to read.


@dataclass(frozen=True)
class Monomial:
    """K(x, z) is the sum of share · m(x) · m(z) over the monomials m, so φ has √share · m(x).

    The numbers are Fractions if the solution is exact.
    """

    axes: tuple[int, ...]  # of its factors: (0, 0, 1) is x₁²x₂
    share: Any
    total: Any  # Σ αᵢyᵢ m(xᵢ)


def _feature_count(numbers: Numbers) -> int:
    """0 for a kernel that is no polynomial, or whose features are the coordinates themselves."""
    kernel = numbers.machine.settings.kernel_function
    form = kernel.polynomial
    if form is None or kernel.linear:
        return 0
    factors = numbers.machine.x.shape[1] + (1 if form.coef0 else 0)
    return math.comb(factors + form.degree - 1, form.degree)


def _total(numbers: Numbers, axes: tuple[int, ...]) -> Fraction | float:
    machine, solution = numbers.machine, numbers.solution
    if solution:
        values = (math.prod(point[axis] for axis in axes) for point in solution.dual.x)
        products = (c * value for c, value in zip(solution.coefficients, values, strict=True))
        return sum(products, Fraction(0))
    support = machine.coefficients.nonzero()[0]
    terms = machine.coefficients[support] * machine.x[support][:, list(axes)].prod(axis=1)
    total = float(terms.sum())
    return 0.0 if abs(total) <= CANCELLED * np.abs(terms).sum() else total


def monomials(numbers: Numbers) -> list[Monomial]:
    """The terms of (γ x·z + r)ᵈ by the multinomial theorem, with the highest degree first."""
    form = numbers.machine.settings.kernel_function.polynomial
    assert form
    gamma: Any = short_fraction(form.gamma) if numbers.solution else form.gamma
    coef0: Any = short_fraction(form.coef0) if numbers.solution else form.coef0
    found = []
    for degree in range(form.degree, -1, -1) if coef0 else [form.degree]:
        rest = form.degree - degree  # the power of r
        for axes in combinations_with_replacement(range(numbers.machine.x.shape[1]), degree):
            repeats = math.prod(map(math.factorial, [rest, *Counter(axes).values()]))
            share = math.factorial(form.degree) // repeats * gamma**degree * coef0**rest
            found.append(Monomial(axes, share, _total(numbers, axes)))
    return found


def _times_monomial(coefficient: str, axes: tuple[int, ...], numbers: Numbers) -> str:
    if not axes:
        return coefficient
    has_one_coordinate = numbers.machine.x.shape[1] == 1
    factors = []
    for axis, power in Counter(axes).items():
        name = "x" if has_one_coordinate else f"x_{{{axis + 1}}}"
        factors.append(name if power == 1 else f"{name}^{{{power}}}")
    return times(coefficient, " ".join(factors))


def _times_root(factor: Any, share: Any, numbers: Numbers) -> str:
    if numbers.solution:
        return root_tex(share, factor)
    return rounded_tex(factor * math.sqrt(share))


def _sum_of_terms(terms: list[Monomial], numbers: Numbers) -> str:
    constant = numbers.intercept + sum(term.share * term.total for term in terms if not term.axes)
    written = [
        _times_monomial(numbers.write(term.share * term.total), term.axes, numbers)
        for term in terms
        if term.axes and term.share * term.total
    ]
    written.append(numbers.write(constant, NEGLIGIBLE))
    return signed_sum([text for text in written if text != "0"])


def multiplied_out(numbers: Numbers) -> list[Block]:
    """f as a polynomial in the coordinates, if it is one and is short enough."""
    if not 0 < _feature_count(numbers) <= _MOST_FEATURES:
        return []
    polynomial = _sum_of_terms(monomials(numbers), numbers)
    return [Formula(f"f(x) {numbers.equals} {polynomial}", highlighted=True)]


def feature_space(fit: Fit, numbers: Numbers) -> list[Block]:
    count = _feature_count(numbers)
    if not count:
        return []
    title = heading(fit, "In feature space")
    if count > _MOST_FEATURES:
        text = f"Multiplied out, this kernel has {count:,} terms, which are too many to list."
        return [title, Paragraph(f"{text} The kernel gives $f$ without them.")]
    terms, equals = monomials(numbers), numbers.equals
    if any(term.share < 0 for term in terms):
        text = r"With $r$ below 0 there are no real features $\varphi$, but $f$ is a polynomial."
        return [title, Paragraph(text), *multiplied_out(numbers)]
    phi = (
        _times_monomial(_times_root(1, term.share, numbers), term.axes, numbers) for term in terms
    )
    w = (_times_root(term.total, term.share, numbers) for term in terms)
    b = numbers.write(numbers.intercept, NEGLIGIBLE)
    return [
        title,
        Paragraph(r"Multiplying out the kernel gives $K(x, z) = \varphi(x) \cdot \varphi(z)$ with"),
        Formula(rf"\varphi(x) {equals} ({', '.join(phi)})"),
        Paragraph("Among these features the model is linear."),
        Formula(rf"w = \sum_i {numbers.weight_symbol} \varphi(x_i) {equals} ({', '.join(w)})"),
        Paragraph(rf"With $b {equals} {b}$, multiplying out $w \cdot \varphi(x) + b$ gives"),
        *multiplied_out(numbers),
    ]
