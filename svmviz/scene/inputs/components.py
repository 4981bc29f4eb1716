"""How far columns spread, and the directions in which they spread most."""

import numpy as np

from svmviz.arrays import EPS, Floats
from svmviz.errors import InputError
from svmviz.scene.inputs.plane import ComponentPlane

_UNEVEN = 10  # Spreads this many times apart call for standardizing.
_FEW_COLUMNS = 8  # NumPy sums so few faster one at a time.


def spreads(x: Floats) -> Floats:
    """Each column's standard deviation; 0 if it varies by no more than rounding."""
    if len(x) < 2:
        return np.zeros(x.shape[1])
    if x.shape[1] <= _FEW_COLUMNS:
        deviation = np.array([(column - column[0]).std(ddof=1) for column in x.T])
    else:
        deviation = (x - x[0]).std(axis=0, ddof=1)
    return np.where(deviation > EPS * np.abs(x[0]), deviation, 0.0)


def uneven(x: Floats) -> bool:
    varying = spreads(x)
    varying = varying[varying > 0]
    return len(varying) > 1 and bool(varying.max() > _UNEVEN * varying.min())


def principal_plane(
    values: Floats, columns: tuple[int, ...], units: Floats | None = None
) -> ComponentPlane:
    """The first two principal components of `values`, which hold those columns without gaps.

    Each column is divided by its unit first. Without `units`, that is its spread if the spreads
    are uneven, because otherwise the widest column alone would be the first component.
    """
    from sklearn.decomposition import PCA  # It takes a second to import.

    deviations = spreads(values)
    if len(columns) < 2:
        raise InputError("Principal components need at least two columns of numbers.")
    if not deviations.any():
        raise InputError("Principal components need at least two complete rows that differ.")
    if units is None:
        units = (
            np.where(deviations > 0, deviations, 1.0) if uneven(values) else np.ones(len(columns))
        )
    measure = "variance" if (units == 1).all() else "standardized variance"
    pca = PCA(2, random_state=0).fit((values - values[0]) / units)
    first, second = pca.components_.tolist()
    shares = pca.explained_variance_ratio_
    return ComponentPlane(
        columns=columns,
        centre=tuple((values[0] + pca.mean_ * units).tolist()),
        units=tuple(units.tolist()),
        directions=(tuple(first), tuple(second)),
        names=(f"PC 1 ({shares[0]:.0%} of {measure})", f"PC 2 ({shares[1]:.0%} of {measure})"),
    )
