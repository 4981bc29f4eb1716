"""What the user may say about a source, on the command line or in the import preview."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from svmviz.errors import InputError

GENERATOR_OPTIONS = ("points", "noise", "seed")
COLUMN_OPTIONS = ("x", "y", "pca", "features", "exclude", "missing")


@dataclass(frozen=True)
class Options:
    """None leaves a value as the source sets it."""

    points: int | None = None
    noise: float | None = None
    seed: int | None = None
    x: str | None = None
    y: str | None = None
    label: str | None = None
    pca: bool = False
    features: str | None = None  # names, numbers and ranges, with commas
    exclude: str | None = None
    labels: Path | None = None
    test: Path | None = None
    missing: Literal["skip", "fill"] | None = None
    positive: str | None = None
    sheet: str | None = None
    transpose: bool = False
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    type: str | None = None
    standardize: bool | None = None
    test_share: float | None = None
    class_weight: tuple[str, ...] = ()
    auto_gamma: bool = False
    scale_gamma: bool = False
    settings: dict[str, Any] = field(default_factory=dict)

    def given(self, names: Iterable[str]) -> list[str]:
        """Those of the named options that were given, as the command line spells them."""
        values = {name: getattr(self, name) for name in names}
        return [
            "--" + name.replace("_", "-")
            for name, value in values.items()
            if value is not None and value is not False
        ]

    def refuse(self, names: Iterable[str], reason: str) -> None:
        """An option that cannot be honoured is an error, so that none is ever ignored."""
        given = self.given(names)
        if given:
            raise InputError(f"{given[0]} {reason}.")
