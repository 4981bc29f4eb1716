"""The names of the strategies that make a fit fast. `State.strategies` holds those that ran."""

from typing import Literal, TypeAlias

Strategy: TypeAlias = Literal[
    # Starts, chosen in cold_start.py and warm_start.py
    "zero start",
    "filled start",
    "start at the bounds",
    "patched warm start",
    "recomputed warm start",
    # Many pairs of classes in one compiled loop, chosen in pairs/batch.py
    "batch of pairs",
    # Smaller values of C first, chosen in auto/rising_cost.py
    "rising cost",
    # Working sets, chosen in auto/plans.py
    "whole problem",
    "random violators",
    "worst violators",
    "neighbourhood",
    # Chosen in auto/decomposition.py
    "shrinking",
    # Inner methods, chosen in auto/inner.py
    "smo steps",
    "pivots",
    # Chosen in active_set.py
    "batch of pivots",
    # Last phases, chosen in auto/solver.py
    "polish",
    "closed tube",
    # Cheaper Newton steps for the QP solver, chosen in interior_point.py
    "truncated factor",
]
