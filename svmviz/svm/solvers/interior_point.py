"""The dual as a quadratic program, by Mehrotra's predictor-corrector interior-point method.

A pivoted Cholesky factor gives Q ≈ FFᵀ with few columns. Newton's matrix is then a diagonal plus
FFᵀ, which Woodbury's identity solves in time linear in the points.
"""

from collections.abc import Callable, Generator, Iterator

import numpy as np
from scipy import linalg

from svmviz.arrays import EPS, Floats
from svmviz.errors import InputError
from svmviz.svm import interrupts
from svmviz.svm.dual.certificate import certify, unit_of
from svmviz.svm.dual.state import Iteration, State
from svmviz.svm.dual.table import DIAGONAL
from svmviz.svm.solvers.auto.solver import AutoMethod
from svmviz.svm.solvers.method import share_done

MAX_ENTRIES = 25_000_000  # in the factor: 200 MB
DEFAULT_ITERATIONS = 100
_WORK_BETWEEN_CHECKS = 1_000_000_000  # multiplications, a few hundredths of a second
_CHOLESKY_BLOCK = 128  # columns that are factored between two checks for Stop

# The method itself.
_TO_BOUNDARY = 0.995  # the share of the way to the nearest bound that a step may go
_CENTRING_POWER = 3  # Mehrotra's choice: the better the predictor did, the less is centred.
_START_MARGIN = 1e-6  # The first α stays this share of half its bound away from that bound.
_LEAST_PULL = 1e-12  # of the size of f, so that no multiplier starts at 0

# Rounding. Each is a share of the diagonal that it is compared with, or added to.
_FACTOR_ERROR = 1e-14  # What the factor leaves of K at this size is rounding.
_DAMPING = 1e-15  # keeps Newton's matrix positive definite in spite of rounding

# Saving work. The polish uses K itself, so neither of these affects the answer.
_NEGLIGIBLE_ERROR = 1e-8  # of the size of f, from one α at its bound. Less needs a higher rank.
_LEAST_WORK_TO_TRUNCATE = 100_000_000  # multiplications in a Newton step. Fewer take no time.
_MOST_NEWTON_ERROR = 0.1  # as a share of the step. More saves rows, but costs iterations.

# When the path ends. The polish that follows needs only to know which α are on their bounds.
_SMALL_GAP = 1e-9  # the certificate's relative gap
_SMALL_BESIDE_DUAL = 1e-11  # Σ gap × multiplier, as a share of the dual objective
_SMALL_BESIDE_START = 1e-30  # the same, as a share of its first value, for a dual near 0
_MOST_ROUNDING = 1e-4  # in f. A hard margin whose α grow past this is diverging.

# A variable is bound if, over the last two steps, its gap fell to less than both of these.
_BESIDE_MULTIPLIER = 0.5  # times the share that its multiplier kept
_BESIDE_ITSELF = 0.9  # times its own earlier value


def _allowed_error(state: State) -> float:
    """How much of K's diagonal the factor may leave out."""
    problem = state.problem
    largest = float(problem.diagonal.max())
    rounding = _FACTOR_ERROR * largest
    if any(problem.totals):
        return rounding  # A ν type does not know the size of f yet.
    unfelt = _NEGLIGIBLE_ERROR * min(largest, unit_of(state) / float(problem.bound.max()))
    return max(rounding, unfelt)


def _factor(state: State) -> Generator[float, None, Floats]:
    """Rows whose outer products sum to K, very nearly. Each pivots on the worst-matched point."""
    if state.space.explicit:
        return state.points
    left = state.table[DIAGONAL].copy()
    enough = _allowed_error(state)
    most = min(state.size, MAX_ENTRIES // state.size)
    rows = np.empty((most, state.size))
    for rank in range(most + 1):
        pivot = int(left.argmax())
        if left[pivot] <= enough:
            break
        if rank == most:
            raise InputError(
                f"The QP solver holds at most {MAX_ENTRIES:,} numbers: with {state.size:,} "
                f"multipliers, a kernel matrix of rank {most:,}. This one's rank is higher. "
                "Use the automatic solver.",
                "auto-solver",
            )
        row = state.row(pivot)
        rows[rank] = (row - rows[:rank, pivot] @ rows[:rank]) / np.sqrt(left[pivot])
        left -= rows[rank] ** 2
        left[pivot] = 0.0
        yield 0.0
    return rows[:rank]


def _rows_that_matter(factor: Floats, diagonal: Floats) -> int:
    """How many leading rows of the factor Newton's matrix needs beside this diagonal.

    The rows come in order of falling size, and the diagonal is large until late on the path. The
    trace of what is left out, measured against the diagonal, bounds the step's relative error.
    """
    rank = len(factor)
    if rank * factor.size < _LEAST_WORK_TO_TRUNCATE:
        return rank
    weights = 1.0 / diagonal
    left_out = 0.0
    for row in reversed(range(rank)):
        left_out += factor[row] ** 2 @ weights
        if left_out > _MOST_NEWTON_ERROR:
            return row + 1
    return 1


def _core_matrix(factor: Floats, diagonal: Floats) -> Floats:
    """I + factor·diag⁻¹·factorᵀ, summed over a few columns at a time."""
    rank = len(factor)
    core = np.zeros((rank, rank), order="F")
    width = max(1, _WORK_BETWEEN_CHECKS // max(rank, _CHOLESKY_BLOCK) ** 2)
    for start in range(0, len(diagonal) if rank else 0, width):
        interrupts.check()
        scaled = factor[:, start : start + width] / np.sqrt(diagonal[start : start + width])
        core = linalg.blas.dsyrk(1.0, scaled.T, 1.0, core, trans=True, lower=True, overwrite_c=True)
    core[np.diag_indices_from(core)] += 1.0 + _DAMPING * core.diagonal()
    return core


def _cholesky(matrix: Floats) -> Floats:
    """Turn the lower triangle into its factor. One call to LAPACK could not be interrupted."""
    for start in range(0, len(matrix), _CHOLESKY_BLOCK):
        interrupts.check()
        stop = start + _CHOLESKY_BLOCK
        panel = matrix[start:, start:stop]
        panel -= matrix[start:, :start] @ matrix[start:stop, :start].T
        corner, below = panel[:_CHOLESKY_BLOCK], panel[_CHOLESKY_BLOCK:]
        corner[:] = np.linalg.cholesky(corner)
        if len(below):
            below[:] = linalg.solve_triangular(corner, below.T, lower=True, check_finite=False).T
    return matrix


def _newton_solver(factor: Floats, diagonal: Floats) -> Callable[[Floats], Floats]:
    """Solves (diag + factorᵀ·factor)·x = v for each row v."""
    lower = _cholesky(_core_matrix(factor, diagonal))

    def woodbury(v: Floats) -> Floats:
        interrupts.check()
        inner = linalg.cho_solve((lower, True), factor @ (v / diagonal).T, check_finite=False)
        x: Floats = (v - inner.T @ factor) / diagonal
        return x

    def refined(v: Floats) -> Floats:
        x = woodbury(v)
        return x + woodbury(v - x * diagonal - (x @ factor.T) @ factor)

    return refined


def _reach(values: Floats, moves: Floats) -> float:
    """The longest step, up to 1, that keeps `values` positive."""
    return float(1.0 / max(1.0, (-moves / values).max()))


class _Path:
    """The iterate: α's distance to each bound (`gaps`), their multipliers, and each group's b."""

    def __init__(self, state: State, factor: Floats) -> None:
        problem = state.problem
        self.state, self.factor = state, factor
        self.normals = np.zeros((len(problem.groups), state.size))
        for normal, group in zip(self.normals, problem.groups, strict=True):
            normal[group] = 1.0
        alpha = _starting_point(state)
        # How each gap changes with β: α itself, and the room below C unless the margin is hard.
        self.slopes = np.array(
            [problem.sign] if problem.settings.hard else [problem.sign, -problem.sign]
        )
        self.gaps = np.array([alpha, problem.bound - alpha][: len(self.slopes)])
        size_of_f = np.abs(problem.diagonal).mean() * alpha.mean()
        pull = np.abs(self.residual()).mean() + _LEAST_PULL * size_of_f
        self.multipliers = (pull or 1.0) * self.gaps.mean() / self.gaps
        self.offsets = np.zeros(len(self.normals))

    @property
    def beta(self) -> Floats:
        return self.state.problem.sign * self.gaps[0]  # type: ignore[no-any-return]

    def residual(self, beta: Floats | None = None) -> Floats:
        weights = self.factor @ (self.beta if beta is None else beta)
        return self.state.problem.target - weights @ self.factor

    def step(self) -> None:
        gaps, multipliers, slopes, normals = self.gaps, self.multipliers, self.slopes, self.normals
        damping = _DAMPING * self.state.problem.diagonal
        diagonal = (multipliers / gaps).sum(axis=0) + damping
        rank = _rows_that_matter(self.factor, diagonal)
        if rank < len(self.factor):
            self.state.note("truncated factor")
        solve = _newton_solver(self.factor[:rank], diagonal)
        solved_normals = solve(normals)
        pull = self.residual() - self.offsets @ normals
        missing = self.state.problem.totals - normals @ self.beta

        def direction(wanted: Floats) -> tuple[Floats, Floats, Floats, float]:
            """Newton's move towards gap × multiplier = wanted."""
            free_move = solve((pull + (slopes * wanted / gaps).sum(axis=0))[None])[0]
            d_offsets = np.linalg.solve(normals @ solved_normals.T, normals @ free_move - missing)
            d_gaps = slopes * (free_move - d_offsets @ solved_normals)
            d_multipliers = (wanted - multipliers * d_gaps) / gaps - multipliers
            reach = min(_reach(gaps, d_gaps), _reach(multipliers, d_multipliers))
            return d_gaps, d_multipliers, d_offsets, reach

        mean = (gaps * multipliers).mean()
        d_gaps, d_multipliers, _, reach = direction(np.zeros_like(gaps))
        predicted = ((gaps + reach * d_gaps) * (multipliers + reach * d_multipliers)).mean()
        wanted = mean * (predicted / mean) ** _CENTRING_POWER - reach * d_gaps * d_multipliers
        d_gaps, d_multipliers, d_offsets, reach = direction(wanted)
        self.gaps = gaps + _TO_BOUNDARY * reach * d_gaps
        self.multipliers = multipliers + _TO_BOUNDARY * reach * d_multipliers
        self.offsets = self.offsets + _TO_BOUNDARY * reach * d_offsets

    def rounded(self, previous: tuple[Floats, Floats]) -> Floats:
        """β with each variable on its bound if that gap is closing faster than its multiplier."""
        gaps_kept = self.gaps / previous[0]
        multipliers_kept = self.multipliers / previous[1]
        closing = gaps_kept < np.minimum(_BESIDE_MULTIPLIER * multipliers_kept, _BESIDE_ITSELF)
        beta = np.where(closing[0], 0.0, self.beta)
        if len(closing) > 1:
            beta = np.where(closing[1], self.state.lower + self.state.upper, beta)
        return beta


def _starting_point(state: State) -> Floats:
    """An α well inside the box that meets the equalities, as far as both can hold."""
    problem = state.problem
    size = 1.0 / (problem.diagonal.mean() or 1.0)
    alpha = np.full(state.size, size) if problem.settings.hard else problem.bound / 2
    for group, total in zip(problem.groups, problem.totals, strict=True):
        part, sign = alpha[group], problem.sign[group]
        if total:
            part *= min(abs(total) / part.sum(), 2 - _START_MARGIN)
        else:
            sums = part[sign > 0].sum(), part[sign < 0].sum()
            part *= min(sums) / np.where(sign > 0, *sums)
    return alpha


def follow(state: State, tol: float | None, iterations: int) -> Iterator[float]:
    """Yield the gap after each iteration, and leave `state` near the optimum, ready to polish."""
    factor = yield from _factor(state)
    path = _Path(state, factor)
    largest = state.problem.diagonal.max()
    at_first = (path.gaps * path.multipliers).sum()
    history = [(path.gaps, path.multipliers)]
    for iteration in range(iterations + 1):
        state.beta[:] = state.repair(path.beta)
        state.residual[:] = path.residual(state.beta)
        state.use_offsets(tuple(path.offsets.tolist()))
        now = certify(state)
        state.log_iteration(Iteration(iteration, now.primal, now.dual, now.gap))
        yield now.gap
        left = (path.gaps * path.multipliers).sum()
        negligible = max(_SMALL_BESIDE_DUAL * abs(now.dual), _SMALL_BESIDE_START * at_first)
        close = now.gap < _SMALL_GAP or left < negligible or now.violation <= (tol or 0.0)
        diverging = state.problem.settings.hard and now.dual * EPS * largest > _MOST_ROUNDING
        if close or diverging:
            break
        if iteration == iterations:
            state.restart_at(state.beta)
            return
        history = [*history[-1:], (path.gaps, path.multipliers)]
        try:
            with np.errstate(all="raise", under="ignore"):
                path.step()
        except (np.linalg.LinAlgError, FloatingPointError):
            break  # Rounding has ended the path. The polish and the certificate judge the rest.
    state.restart_at(state.repair(path.rounded(history[0])))


class InteriorPointMethod(AutoMethod):
    """The path never reaches a bound, so pivots of the automatic solver make the last move."""

    def run(self, pivots_first: bool = True) -> Iterator[float]:
        limit = self.settings.max_iter
        iterations = DEFAULT_ITERATIONS if limit is None else int(limit)
        for gap in follow(self.state, self.settings.tol, iterations):
            yield share_done(1.0, gap, _SMALL_GAP) if gap else 0.0
        if self.state.steps == limit:
            return
        self.state.use_offsets(())
        for _ in super().run(pivots_first):
            yield 1.0
