"""Solving all the pairs of classes on one source of kernel values, on all cores.

The classes are grouped into bands of a few hundred points. Two bands make a tile of the kernel
matrix, which is one matrix product, and holds all that is still needed for the pairs between them.
So each kernel value is worked out once, and the whole matrix is never held.
"""

import math
import threading
from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.kernels.cache import CACHE_BYTES
from svmviz.svm.kernels.gram import MEASURE, NOT_COMPILED
from svmviz.svm.kernels.source import CachedSpace, is_worth_caching
from svmviz.svm.kernels.space import WIDE, Space
from svmviz.svm.multiclass import ONE_VS_ONE
from svmviz.svm.numerics.threads import exhaust_together
from svmviz.svm.pairs import loop
from svmviz.svm.pairs.blocks import Blocks
from svmviz.svm.settings import Settings
from svmviz.svm.solvers.auto.polish import EXACT
from svmviz.svm.types.c_svc import C_SVC
from svmviz.svm.types.nu_svc import NU_SVC

# With fewer classes and a cheap kernel, there is little to share and little Python to save.
_MANY_CLASSES = 5
# With more, merely building a machine for each pair takes longer than a batch does to solve it.
MOST_CLASSES_APART = 20
# A larger class is left to the full solver, whose working sets then beat SMO on all the points.
_LARGEST_CLASS = 2500
_LARGEST_CLASS_IF_CHEAP = 1000
# With a cheap kernel and larger classes, it pays to compute only the rows that SMO asks for.
_SMALL_CLASS = 40
_BAND = 320  # points. A larger tile is a faster matrix product, but leaves the processor's cache.
_ROW_ROOM = 2_000_000  # kernel values that each core keeps for the pair in hand, 16 MB
_NOTHING = np.empty((0, 0))


def _is_cheap(settings: Settings, features: int) -> bool:
    """Whether the compiled loops give a kernel value in about the time that it takes to copy."""
    return settings.kernel_function.pieces is not None and features < WIDE


def _largest_class(settings: Settings, features: int) -> int:
    return _LARGEST_CLASS_IF_CHEAP if _is_cheap(settings, features) else _LARGEST_CLASS


def has_plain_steps(settings: Settings) -> bool:
    """Whether the compiled loop may solve the pairs. If not, the full solver takes every one."""
    if settings.solver != "auto" or settings.max_iter is not None or settings.hard:
        return False
    return not settings.kernel_function.tested_on_points


def suits(settings: Settings, x: Floats, y: Floats | Ints) -> bool:
    """Whether `Batch` can hold these settings' pairs, and would save time or memory by it."""
    if settings.kind not in (C_SVC, NU_SVC) or settings.solver not in ("auto", "smo"):
        return False
    if y.max() < 2:
        return False
    counts = np.bincount(y)
    classes = int(np.count_nonzero(counts))
    if classes < 3 or settings.scheme(classes) is not ONE_VS_ONE:
        return False
    copies = (classes - 1) * x.nbytes  # Separate machines each have a copy of their points.
    if classes > MOST_CLASSES_APART or copies > CACHE_BYTES:
        return True
    small = np.count_nonzero((counts > 0) & (counts <= _largest_class(settings, x.shape[1])))
    least = _MANY_CLASSES if _is_cheap(settings, x.shape[1]) else 3
    return has_plain_steps(settings) and bool(small >= least)


def _bands(counts: Ints, largest: int) -> list[tuple[int, int]]:
    """Ranges of classes with about `_BAND` points. A class of more than `largest` is in none."""
    bands, start, size = [], 0, 0
    for place, count in enumerate(counts.tolist()):
        if count > largest or size + count > _BAND:
            bands.append((start, place))
            start, size = place, 0
        if count > largest:
            start = place + 1
        else:
            size += count
    bands.append((start, len(counts)))
    return [(start, stop) for start, stop in bands if start < stop]


def _goal(settings: Settings, exact: bool) -> loop.Goal:
    nu = float(settings.nu) if settings.kind.finds_margin else 0.0
    if exact or settings.tol is None:
        return loop.Goal(nu, min(EXACT, settings.tol or EXACT), math.inf, needs_certificate=True)
    return loop.Goal(nu, float(settings.tol), 1.0, needs_certificate=False)


class Batch:
    """All the pairs of a fit for which `suits` holds. A class's place counts only those present."""

    def __init__(self, settings: Settings, x: Floats, y: Ints, weights: Floats) -> None:
        self.settings = settings
        self.weights = weights
        self.space, self.points = Space.around(settings.kernel_function, x, centred=True)
        self.order = np.argsort(y, kind="stable")  # the rows, sorted by class
        counts = np.bincount(y)
        self.classes = np.flatnonzero(counts)
        self.counts = counts[self.classes]
        self.edges = np.concatenate([[0], np.cumsum(self.counts)])
        self.negatives, self.positives = np.triu_indices(len(self.classes), 1)

        betas, residuals = np.zeros((2, len(self.classes) - 1, len(x)))
        results = np.zeros((len(self.negatives), loop.GAP + 1))
        self.found = loop.Solutions(betas, residuals, results)
        self._features = x.shape[1]

    @property
    def stages(self) -> Floats:
        return self.found.results[:, loop.STAGE]

    def least_even_pair(self) -> int:
        """The number of the pair whose two classes differ most in weight."""
        totals = np.add.reduceat(self.weights[self.order], self.edges[:-1])
        ranking = totals.argsort()
        first, second = sorted((int(ranking[0]), int(ranking[-1])))
        return loop.number_of(first, second, len(self.classes))

    def _sorted_points(self) -> loop.Points:
        space, order = self.space, self.order
        bounds = self.weights if self.settings.kind.finds_margin else self.settings.C * self.weights
        shifts = np.zeros(len(order))
        if space.explicit and space.centre is not None:
            shifts = space.centre @ self.points
        diagonal = space.diagonal(self.points)
        return loop.Points(self.edges, bounds[order], diagonal[order], shifts[order])

    def _blocks(self, members: list[Ints]) -> tuple[list[Floats], Blocks]:
        """The points of the bands that have those members, and the kernel values between them."""
        space, points, bytes_left = self.space, self.points, CACHE_BYTES
        # A kernel's own code, such as a sparse product, may pay for whole rows whatever is asked.
        if not space.compiled and is_worth_caching(space.kernel, points.T, len(self.stages)):
            whole = points.shape[1] ** 2 * points.itemsize
            for_rows = whole if whole <= CACHE_BYTES else CACHE_BYTES // 2
            space, points = CachedSpace.over(space, points, for_rows)
            bytes_left -= for_rows
            if space.cache.has_room_for_all:
                space.cache.fetch_all()
        bands = [points.take(places, 1) for places in members]
        return bands, Blocks(space, bands, bytes_left)

    def solve(self, exact: bool) -> None:
        """Take each pair as far as plain SMO can. `exact` overrides the settings' tolerance."""
        edges = self.edges
        bands = _bands(self.counts, _largest_class(self.settings, self._features))
        if not bands or not has_plain_steps(self.settings):
            return
        members = [self.order[edges[start] : edges[stop]] for start, stop in bands]
        band_points, blocks = self._blocks(members)
        shared = self._sorted_points(), _goal(self.settings, exact), self.found
        rows_on_demand = (
            _is_cheap(self.settings, self._features) and self.counts.mean() > _SMALL_CLASS
        )
        formula = self.space.formula.copy()
        if not rows_on_demand:
            formula[MEASURE] = NOT_COMPILED
        widest = max(map(len, members))
        memory = threading.local()

        def solve_tile(first: int, second: int) -> Iterator[None]:
            if not hasattr(memory, "rows"):
                memory.rows = np.empty(min(_ROW_ROOM, (2 * widest) ** 2))
                memory.block = np.empty(widest**2)
            if rows_on_demand:
                arrays = band_points[first], _NOTHING, band_points[second]
            elif first == second:
                arrays = (blocks.within(first),) * 3
            else:
                between = blocks.between(first, second, memory.block)
                arrays = blocks.within(first), between, blocks.within(second)
            starts = int(edges[bands[first][0]]), int(edges[bands[second][0]])
            tile = loop.Tile(formula, *arrays, *starts)
            unfinished = True
            while unfinished:
                interrupts.check()
                yield
                unfinished = loop.solve_some(
                    tile, bands[first], bands[second], *shared, memory.rows
                )

        # Each band's tile with itself comes first, so that no core waits for another's block.
        tiles = sorted(combinations_with_replacement(range(len(bands)), 2), key=_is_off_diagonal)
        exhaust_together(solve_tile(first, second) for first, second in tiles)


def _is_off_diagonal(tile: tuple[int, int]) -> bool:
    return tile[0] != tile[1]
