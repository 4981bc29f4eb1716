"""What each column of a table is for: a feature, the label or target, the row name, or nothing."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from svmviz.errors import InputError
from svmviz.svm.types.catalog import TYPES

Role: TypeAlias = Literal["feature", "label", "target", "row name", "unused"]

DEFAULT_TYPE = "c-svc"


@dataclass(frozen=True)
class Roles:
    """Columns by their place in the table. One that is not listed is unused."""

    features: tuple[int, ...] = ()
    label: int | None = None  # the classes. Unless the model classifies, they only colour points
    target: int | None = None  # what regression predicts
    row_name: int | None = None
    type: str = DEFAULT_TYPE
    pca: bool = False
    drawn: tuple[int, int] | None = None  # None leaves the axes to the scene
    notes: tuple[str, ...] = ()  # sentences on the columns that were left out

    @property
    def task(self) -> str:
        return TYPES[self.type].task

    @cached_property
    def _by_place(self) -> dict[int | None, Role]:
        roles: dict[int | None, Role] = dict.fromkeys(self.features, "feature")
        roles.update({self.row_name: "row name", self.label: "label", self.target: "target"})
        return roles

    def role_of(self, place: int) -> Role:
        return self._by_place.get(place, "unused")

    def with_role(self, places: Collection[int], role: Role) -> "Roles":
        """A role that only one column can have goes to the first, and its old holder is unused."""
        changed = set(places) if role in ("feature", "unused") else {min(places)}

        def holder(wanted: Role, now: int | None) -> int | None:
            if role == wanted:
                return min(places)
            return None if now in changed else now

        features = set(self.features)
        features = features | changed if role == "feature" else features - changed
        return replace(
            self,
            features=tuple(sorted(features)),
            label=holder("label", self.label),
            target=holder("target", self.target),
            row_name=holder("row name", self.row_name),
            drawn=None,
            notes=(),
        )

    def check(self) -> None:
        if self.task == "classify" and self.label is None:
            raise InputError("A classifier needs a label.")
        if self.task == "regress" and self.target is None:
            raise InputError("Regression needs a target, which is a column of numbers.")
        self.check_features()

    def check_features(self) -> None:
        if not self.features:
            raise InputError("No column is left to be a feature.")
        used = [*self.features, *(k for k in (self.label, self.target) if k is not None)]
        if len(set(used)) < len(used):
            raise InputError("The features, the label and the target must be different columns.")
        if self.pca and len(self.features) < 2:
            raise InputError("Principal components need at least two features.")
