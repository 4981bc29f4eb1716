"""Drawing problems at random, until one has a unique answer in simple fractions.

The support vectors are drawn first, as they alone decide the answer. The other points are then
put where they leave it unchanged. Only whole numbers and fractions decide what is kept, so a seed
gives the same problems on every machine.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import TypeVar

import numpy as np

from svmviz.analysis.exercises.exercise import Example, Exercise, Setup, common_denominator
from svmviz.analysis.exercises.kinds import check_request
from svmviz.analysis.exercises.smo_steps import first_steps
from svmviz.svm import interrupts
from svmviz.svm.exact.dual import Limit
from svmviz.svm.exact.rational import NotExactError
from svmviz.svm.exact.solution import exact_solution

Item = TypeVar("Item")

# Lower limits give easier arithmetic, but fewer different problems.
_ALPHA_DENOMINATOR = 20  # the largest that all the α together may need
_LINE_DENOMINATOR = 6  # the same for w and b
_KERNEL_DENOMINATOR = 36  # for α and b with a kernel, whose larger values make α smaller
_LARGEST_NUMERATOR = 20
_FURTHEST = 4  # the largest |f| at an added point. Further out, it would not look a candidate.
_COSTS = (Fraction(1, 4), Fraction(1, 2), Fraction(1), Fraction(2))


class _Chance:
    """It uses only `random()`, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._source = random.Random()
        self._source.seed(seed, version=2)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._source.random() * len(items))]

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        left = list(items)
        return [left.pop(self.pick(range(len(left)))) for _ in range(count)]

    def examples(self, setup: Setup, count: int) -> list[Example]:
        """At different places, and of both classes."""
        signs = self.sample([-1, 1, *(self.pick((-1, 1)) for _ in range(count - 2))], count)
        return list(map(Example, self.sample(setup.places, count), signs))


def _solved(setup: Setup, examples: Sequence[Example], guess: Sequence[Limit]) -> Exercise | None:
    """If the optimum is unique and simple. `guess` says only which α are 0, free or at C."""
    try:
        solution = exact_solution(setup.dual(examples), setup.settings, np.array(guess, float))
    except NotExactError:
        return None
    exercise = Exercise(setup, tuple(examples), solution)
    return exercise if _is_simple(exercise) and exercise.has_one_answer() else None


def _is_simple(exercise: Exercise) -> bool:
    alphas, solution = exercise.alphas, exercise.solution
    if 0 in exercise.heights:  # A point on the boundary has no class.
        return False
    if exercise.setup.quadratic:
        numbers = [*alphas, solution.intercept]
        is_short = common_denominator(numbers) <= _KERNEL_DENOMINATOR
    else:
        line = [*solution.w, solution.intercept]
        numbers = [*alphas, *line]
        is_short = any(solution.w) and common_denominator(line) <= _LINE_DENOMINATOR
        is_short = is_short and common_denominator(alphas) <= _ALPHA_DENOMINATOR
    return is_short and all(abs(number.numerator) <= _LARGEST_NUMERATOR for number in numbers)


def _unused_places(exercise: Exercise) -> dict[tuple[int, int], Fraction]:
    """Each with its f."""
    taken = {each.place for each in exercise.examples}
    return {place: exercise.decide(place) for place in exercise.setup.places if place not in taken}


def _filled(chance: _Chance, core: Exercise, size: int) -> Exercise | None:
    """With more points beyond the margins, each for the smaller class, and all shuffled."""
    examples, values = list(core.examples), _unused_places(core)
    while len(examples) < size:
        y = -1 if sum(each.y for each in examples) > 0 else 1
        clear = [place for place, f in values.items() if 1 < y * f <= _FURTHEST]
        if not clear:
            return None
        place = chance.pick(clear)
        del values[place]
        examples.append(Example(place, y))
    alphas = dict(zip(core.examples, core.alphas, strict=False))
    examples = chance.sample(examples, size)
    return _solved(core.setup, examples, [alphas.get(each, 0) for each in examples])


def _with_query(chance: _Chance, exercise: Exercise) -> Exercise | None:
    near = [place for place, f in _unused_places(exercise).items() if 0 < abs(f) <= _FURTHEST]
    return replace(exercise, query=chance.pick(near)) if near else None


def _around_support(
    chance: _Chance, setup: Setup, free: int, bound: int, size: int
) -> Exercise | None:
    inside_box = min(setup.bound, 1) / 2
    guess = [inside_box] * free + [setup.bound] * bound
    core = _solved(setup, chance.examples(setup, len(guess)), guess)
    if core is None or (len(core.on_margin), len(core.violators)) != (free, bound):
        return None
    exercise = _filled(chance, core, size)
    return exercise and _with_query(chance, exercise)


def _a_line_separates(exercise: Exercise) -> bool:
    """If any direction does, so does the sum of two normals of lines through the points."""
    longest = 4 * exercise.setup.reach
    for across, up in product(range(-longest, longest + 1), repeat=2):
        sides: dict[int, list[int]] = {-1: [], 1: []}
        for place, y in exercise.examples:
            sides[y].append(across * place[0] + up * place[1])
        if max(sides[-1]) < min(sides[1]):
            return True
    return False


def _until_found(attempt: Callable[[], Exercise | None]) -> Exercise:
    while True:
        interrupts.check()
        exercise = attempt()
        if exercise:
            return exercise


# Each kind settles its shape before it tries any points. Otherwise the shape that most often
# succeeds would fill every sheet.


def _hard(chance: _Chance) -> Exercise:
    free = chance.pick((2, 3, 3))
    return _until_found(lambda: _around_support(chance, Setup(4), free, bound=0, size=6))


def _soft(chance: _Chance) -> Exercise:
    setup = Setup(3, chance.pick(_COSTS))
    return _until_found(lambda: _around_support(chance, setup, free=2, bound=1, size=5))


def _kernel(chance: _Chance) -> Exercise:
    setup, free = Setup(2, math.inf, quadratic=True), chance.pick((3, 3, 4))

    def attempt() -> Exercise | None:
        exercise = _around_support(chance, setup, free, bound=0, size=4)
        return None if exercise is None or _a_line_separates(exercise) else exercise

    return _until_found(attempt)


def _smo(chance: _Chance) -> Exercise:
    """The second step reaches the optimum, so that the student can check the result."""
    setup = Setup(3, chance.pick(_COSTS[:3]))

    def attempt() -> Exercise | None:
        examples = chance.examples(setup, 4)
        steps = first_steps(setup.dual(examples), 2)
        if steps is None or common_denominator([*steps[0].alphas, steps[0].b]) > _ALPHA_DENOMINATOR:
            return None
        exercise = _solved(setup, examples, steps[-1].alphas)
        if exercise is None or exercise.alphas != steps[-1].alphas:
            return None
        return replace(exercise, steps=steps)

    return _until_found(attempt)


_MAKERS = {"hard": _hard, "soft": _soft, "kernel": _kernel, "smo": _smo}


def generate(kind: str, seed: int, count: int) -> list[Exercise]:
    """All different. A larger count keeps the first ones."""
    check_request(kind, seed, count)
    chance = _Chance(f"{kind} {seed}")
    found: dict[frozenset[Example], Exercise] = {}
    while len(found) < count:
        exercise = _MAKERS[kind](chance)
        found.setdefault(frozenset(exercise.examples), exercise)
    return list(found.values())
