"""The points of a scene. Every change makes a new record, and no array is ever written to."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.arrays import Bools, Floats, Ints

MAX_POINTS = 250_000
MAX_COORDINATE = 1e40


@dataclass(frozen=True, eq=False)
class Points:
    ids: Ints  # rising, and kept for life: selection, undo and warm starts hang on them
    xy: Floats
    labels: Ints  # class keys
    test: Bools  # held out of training

    @staticmethod
    def of(xy: Floats, labels: Ints, first_id: int = 0) -> "Points":
        xy = np.array(xy, float).reshape(-1, 2)
        ids = np.arange(first_id, first_id + len(xy))
        return Points(ids, xy, np.array(labels, np.int64), np.zeros(len(xy), bool))

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Ints) -> "Points":
        return Points(self.ids[rows], self.xy.take(rows, 0), self.labels[rows], self.test[rows])

    def locate(self, ids: Ints) -> tuple[Ints, Bools]:
        """For each id a row, and whether that row really is the id's."""
        if ids is self.ids:
            return np.arange(len(ids)), np.ones(len(ids), bool)
        if not len(self):
            return np.zeros(len(ids), np.int64), np.zeros(len(ids), bool)
        if len(self) < 20 * len(ids) and self.ids[-1] < 4 * len(self):  # A table beats a search.
            row_of = np.zeros(self.ids[-1] + 1, np.int64)
            row_of[self.ids] = np.arange(len(self))
            rows = row_of.take(ids, mode="clip")
        else:
            rows = np.minimum(self.ids.searchsorted(ids), len(self) - 1)
        return rows, self.ids.take(rows) == ids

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
        both = Points(
            np.concatenate([self.ids, other.ids]),
            np.concatenate([self.xy, other.xy]),
            np.concatenate([self.labels, other.labels]),
            np.concatenate([self.test, other.test]),
        )
        in_order = not len(self) or not len(other) or self.ids[-1] < other.ids[0]
        return both if in_order else both.take(np.argsort(both.ids, kind="stable"))

    def moved(self, rows: Ints, xy: Floats) -> "Points":
        positions = self.xy.copy()
        positions[rows] = xy
        return replace(self, xy=positions)

    def relabelled(self, rows: Ints, key: int | Ints) -> "Points":
        labels = self.labels.copy()
        labels[rows] = key
        return replace(self, labels=labels)

    def unlike(self, other: "Points") -> Ints:
        """The rows here that `other` lacks or holds differently."""
        if not len(other):
            return np.arange(len(self))
        rows, same = other.locate(self.ids)
        theirs = other if self.ids is other.ids else other.take(rows)
        same &= (self.xy[:, 0] == theirs.xy[:, 0]) & (self.xy[:, 1] == theirs.xy[:, 1])
        same &= (self.labels == theirs.labels) & (self.test == theirs.test)
        return (~same).nonzero()[0]

    @property
    def nbytes(self) -> int:
        return self.ids.nbytes + self.xy.nbytes + self.labels.nbytes + self.test.nbytes


NO_POINTS = Points.of(np.empty((0, 2)), np.empty(0, np.int64))
