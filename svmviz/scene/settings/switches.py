"""Switching the kernel or the type in the window, where the other settings follow to suit it.

The command line leaves them as LIBSVM would.
"""

from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.settings.scales import largest_nu
from svmviz.svm.kernels.base import KernelName
from svmviz.svm.kernels.catalog import KERNELS


def to_kernel(scene: Scene, kernel: KernelName) -> Scene:
    if kernel == scene.settings.kernel:
        return scene
    coef0 = KERNELS[kernel](coef0=scene.settings.coef0).starting_coef0()
    return configure.with_settings(scene, kernel=kernel, coef0=coef0)


def to_type(scene: Scene, kind: str) -> Scene:
    scene = configure.with_type(scene, kind)
    return configure.with_settings(scene, nu=min(scene.settings.nu, largest_nu(scene)))
