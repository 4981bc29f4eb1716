"""Small functions written so that loops over them vectorise."""

import math

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.numerics.jit import compiled, compiled_sum

_ROUNDER = 1.5 * 2.0**52  # Adding this rounds to an integer, which lands in the low bits.
_LEAST_EXPONENT = -432.0
LOG2_E = 1 / math.log(2)
_SERIES = [math.log(2) ** power / math.factorial(power) for power in range(12, 0, -1)]
_TERM_PAIRS = tuple(zip(_SERIES[::2], _SERIES[1::2], strict=True))
_LEAST_MASK = (1 << 20) - 1  # Values that agree in all higher bits tie, and the first one wins.
NOTHING = -(1 << 63) + (1 << 52) - 1  # the ordinal of −∞


@compiled
def span(start: int, stop: int) -> range:
    """range(start, stop), unsigned: an index that might be negative stops a loop vectorising."""
    return range(np.uint64(start), np.uint64(stop))


@compiled
def exp2(x: float) -> float:
    """2ˣ for x ≤ 0, as 2ᵏ·2ʳ with a short series for the small remainder r.

    It levels off at 2⁻⁴³², because products of smaller numbers turn subnormal and slow.
    """
    x = x if x > _LEAST_EXPONENT else _LEAST_EXPONENT
    rounded = x + _ROUNDER
    r = x - (rounded - _ROUNDER)
    even, odd = _TERM_PAIRS[0]  # Two short chains of multiplications run side by side.
    for even_term, odd_term in _TERM_PAIRS[1:]:
        even, odd = even * (r * r) + even_term, odd * (r * r) + odd_term
    series = 1.0 + r * (odd + r * even)
    scaled = np.float64(series).view(np.int64) + (np.float64(rounded).view(np.int64) << 52)
    return float(np.int64(scaled).view(np.float64))


@compiled
def tanh(x: float) -> float:
    decay = exp2(-2.0 * LOG2_E * abs(x))
    return math.copysign((1.0 - decay) / (1.0 + decay), x)


@compiled
def ordinal(value: float) -> int:
    """An integer that sorts as `value` does. Integer maxima vectorise; float maxima do not."""
    bits = np.float64(value).view(np.int64)
    return int(bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF))


@compiled
def from_ordinal(key: int) -> float:
    return float(np.int64(key ^ ((key >> 63) & 0x7FFFFFFFFFFFFFFF)).view(np.float64))


@compiled
def index_mask(count: int) -> int:
    """Enough low bits to hold any index below `count`."""
    mask = _LEAST_MASK
    while mask < count:
        mask = 2 * mask + 1
    return mask


@compiled
def ranked(value: float, index: int, mask: int) -> int:
    """An ordinal with `index` in its low bits, so that a maximum also says where it was."""
    return (ordinal(value) & ~mask) | (mask - int(np.int64(index)))


@compiled
def index_of(rank: int, mask: int) -> int:
    return -1 if rank == NOTHING else mask - (rank & mask)


@compiled_sum
def dot(a: Floats, b: Floats, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += a[k] * b[k]
    return total


@compiled
def add_scaled(total: Floats, scale: float, term: Floats, count: int) -> None:
    for k in range(count):
        total[k] += scale * term[k]
