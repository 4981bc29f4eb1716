"""Switching the kernel or the type in the window, where the other settings follow to suit it.

The command line leaves them as LIBSVM would.
"""

from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.settings.scales import largest_nu
from svmviz.svm.kernels.base import KernelName
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.settings import with_implied_kernel


def to_kernel(scene: Scene, kernel: KernelName) -> Scene:
    if kernel == scene.settings.kernel:
        return scene
    coef0 = KERNELS[kernel](coef0=scene.settings.coef0).starting_coef0()
    return configure.with_settings(scene, kernel=kernel, coef0=coef0)


def check_kernel(scene: Scene) -> None:
    """Refuse a kernel that is seen to fail on the points, so that the last good model can stay."""
    if len(scene.points):
        scene.settings.kernel_function.check_points(scene.x)


def to_formula(scene: Scene, text: str) -> Scene:
    scene = configure.with_settings(scene, **with_implied_kernel({"formula": text}))
    check_kernel(scene)
    return scene


def to_type(scene: Scene, kind: str) -> Scene:
    return _with_feasible_nu(configure.with_type(scene, kind))


def to_scheme(scene: Scene, name: str) -> Scene:
    return _with_feasible_nu(configure.with_settings(scene, multiclass=name))


def _with_feasible_nu(scene: Scene) -> Scene:
    return configure.with_settings(scene, nu=min(scene.settings.nu, largest_nu(scene)))
