"""See how a support vector machine works. The calls and the estimators load on first use."""

from typing import TYPE_CHECKING

from svmviz.errors import NotSeparableError

if TYPE_CHECKING:
    from svmviz.notebook.calls import explain, load, plot, show
    from svmviz.svm.estimators.public import SVC, SVR, NuSVC, NuSVR, OneClassSVM

__version__ = "0.2.0"
__all__ = [
    "SVC",
    "SVR",
    "NotSeparableError",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "explain",
    "load",
    "plot",
    "show",
]
_CALLS = ("explain", "load", "plot", "show")


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'svmviz' has no attribute {name!r}")
    if name in _CALLS:
        from svmviz.notebook import calls

        return getattr(calls, name)
    from svmviz.svm.estimators import public

    return getattr(public, name)


def __dir__() -> list[str]:
    return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})
