"""The list of kernels. Nothing that it imports may import numba, which is slow to load."""

from pkgutil import resolve_name

from svmviz.svm.kernels.base import Kernel, KernelName

# Each line is a file in this folder and the class in it, in the order in which they are offered.
_LISTED = (
    "linear:Linear",
    "polynomial:Polynomial",
    "rbf:RBF",
    "sigmoid:Sigmoid",
    "laplacian:Laplacian",
    "typed.kernel:Typed",
)

_CLASSES = [resolve_name(f"{__package__}.{entry}") for entry in _LISTED]
KERNELS: dict[KernelName, type[Kernel]] = {kernel.name: kernel for kernel in _CLASSES}
