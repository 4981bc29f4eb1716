"""See how a support vector machine works. The estimators load on first use."""

from typing import TYPE_CHECKING

from svmviz.errors import NotSeparableError

if TYPE_CHECKING:
    from svmviz.svm.estimators.public import SVC, SVR, NuSVC, NuSVR, OneClassSVM

__version__ = "0.2.0.dev0"
__all__ = ["SVC", "SVR", "NotSeparableError", "NuSVC", "NuSVR", "OneClassSVM"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'svmviz' has no attribute {name!r}")
    from svmviz.svm.estimators import public

    return getattr(public, name)
