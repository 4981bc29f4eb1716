"""The points of a scene. Every change makes a new record, and no array is ever written to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from svmviz.arrays import Bools, Floats, Ints

MAX_POINTS = 250_000
MAX_COORDINATE = 1e40
NO_LABEL = -1  # Only a row that is set aside can lack its class.
# A table from id to row beats a binary search if many ids are looked up, and it is not too long.
_SHARE_WORTH_A_TABLE = 0.05
_MOST_IDS_PER_POINT = 4

Derived = TypeVar("Derived")


@dataclass(frozen=True, eq=False)
class Points:
    ids: Ints  # rising, and kept for life: selection, undo and warm starts hang on them
    features: Floats  # a row for each point, with NaN for a value that is missing
    labels: Ints  # class keys
    test: Bools  # held out of training

    @staticmethod
    def of(features: Floats, labels: Ints, first_id: int = 0) -> "Points":
        ids = np.arange(first_id, first_id + len(features))
        values = np.ascontiguousarray(features, float)
        return Points(ids, values, np.array(labels, np.int64), np.zeros(len(ids), bool))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def numbers(self) -> Ints:
        """What the user knows each point by. For a table, that is its row in the file, from 1."""
        return self.ids + 1

    def first(self, count: int) -> "Points":
        if count >= len(self):
            return self
        rows = slice(count)
        return Points(self.ids[rows], self.features[rows], self.labels[rows], self.test[rows])

    def take(self, rows: Ints) -> "Points":
        features = self.features.take(rows, 0)
        return Points(self.ids[rows], features, self.labels[rows], self.test[rows])

    def locate(self, ids: Ints) -> tuple[Ints, Bools]:
        """For each id a row, and whether that row really is the id's."""
        if ids is self.ids:
            return np.arange(len(ids)), np.ones(len(ids), bool)
        if not len(self):
            return np.zeros(len(ids), np.int64), np.zeros(len(ids), bool)
        many_wanted = len(ids) > _SHARE_WORTH_A_TABLE * len(self)
        few_gaps = self.ids[-1] < _MOST_IDS_PER_POINT * len(self)
        if many_wanted and few_gaps:
            row_of = np.zeros(self.ids[-1] + 1, np.int64)
            row_of[self.ids] = np.arange(len(self))
            rows = row_of.take(ids, mode="clip")
        else:
            rows = np.minimum(self.ids.searchsorted(ids), len(self) - 1)
        return rows, self.ids.take(rows) == ids

    def _lines_up_with(self, other: "Points") -> bool:
        """Whether the rows that both have hold the same ids, as after adding or moving points."""
        shared = min(len(self), len(other))
        return self.ids is other.ids or np.array_equal(self.ids[:shared], other.ids[:shared])

    def carried_to(self, other: "Points", values: Ints) -> Ints:
        """From a value for each point here, one for each point of `other`. New points get 0."""
        if self.ids is other.ids:
            return values
        if self._lines_up_with(other):
            added = np.zeros(max(0, len(other) - len(self)), values.dtype)
            return np.concatenate([values[: len(other)], added])
        rows, known = self.locate(other.ids)
        return np.where(known, values[rows], 0)

    def ids_missing_from(self, other: "Points") -> Ints:
        if self._lines_up_with(other):
            return self.ids[len(other) :].copy()
        return self.ids[~other.locate(self.ids)[1]]

    def rows_of(self, ids: Ints) -> Ints:
        """The rows of those ids that exist."""
        rows, found = self.locate(ids)
        return rows[found]

    def without(self, ids: Ints) -> "Points":
        kept = np.ones(len(self), bool)
        kept[self.rows_of(ids)] = False
        return self if kept.all() else self.take(kept.nonzero()[0])

    def joined(self, other: "Points") -> "Points":
        """With the points of `other`, whose ids must be new here."""
        if not len(self) or not len(other):
            return self if len(self) else other
        both = Points(
            np.concatenate([self.ids, other.ids]),
            np.concatenate([self.features, other.features]),
            np.concatenate([self.labels, other.labels]),
            np.concatenate([self.test, other.test]),
        )
        in_order = self.ids[-1] < other.ids[0]
        return both if in_order else both.take(np.argsort(both.ids, kind="stable"))

    def with_features(self, rows: Ints, features: Floats) -> "Points":
        changed = self.features.copy()
        changed[rows] = features
        return replace(self, features=changed)

    def derived(
        self, name: str, basis: tuple[object, ...], compute: Callable[[Floats], Derived]
    ) -> Derived:
        """`compute(features)`, kept while `basis` is the same. Many scenes share their points."""
        kept = vars(self).setdefault("_derived", {})
        last = kept.get(name)
        if last is None or any(old is not new for old, new in zip(last[0], basis, strict=True)):
            last = kept[name] = basis, compute(self.features)
        return last[1]  # type: ignore[no-any-return]

    def relabelled(self, rows: Ints, key: int | Ints) -> "Points":
        labels = self.labels.copy()
        labels[rows] = key
        return replace(self, labels=labels)

    def unlike(self, other: "Points") -> Ints:
        """The rows here that `other` lacks or holds differently."""
        if not len(other) or self.features.shape[1] != other.features.shape[1]:
            return np.arange(len(self))
        if self._lines_up_with(other):
            differing = self.first(len(other))._differs_from(other.first(len(self)))
            return np.concatenate([np.flatnonzero(differing), np.arange(len(other), len(self))])
        rows, known = other.locate(self.ids)
        return np.flatnonzero(~known | self._differs_from(other.take(rows)))

    def changes_to(self, other: "Points") -> tuple["Points", "Points"]:
        """The points that leave and those that arrive. A changed point does both."""
        if self.features.shape[1] != other.features.shape[1] or not self._lines_up_with(other):
            return self.take(self.unlike(other)), other.take(other.unlike(self))
        changed = np.flatnonzero(self.first(len(other))._differs_from(other.first(len(self))))
        leaving = np.concatenate([changed, np.arange(len(other), len(self))])
        arriving = np.concatenate([changed, np.arange(len(self), len(other))])
        return self.take(leaving), other.take(arriving)

    def _differs_from(self, other: "Points") -> Bools:
        """Row by row, for as many points as there are here."""
        differs: Bools = (self.labels != other.labels) | (self.test != other.test)
        if self.features is not other.features:
            cells = np.flatnonzero(self.features != other.features)
            missing_here = np.isnan(self.features.ravel()[cells])
            missing_there = np.isnan(other.features.ravel()[cells])
            differs[cells[~(missing_here & missing_there)] // self.features.shape[1]] = True
        return differs

    def same_as(self, other: "Points") -> bool:
        return self is other or (len(self) == len(other) and not len(self.unlike(other)))

    @property
    def nbytes(self) -> int:
        return self.ids.nbytes + self.features.nbytes + self.labels.nbytes + self.test.nbytes


NO_POINTS = Points.of(np.empty((0, 2)), np.empty(0, np.int64))
