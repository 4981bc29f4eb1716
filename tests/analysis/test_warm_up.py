import subprocess
import sys

SCRIPT = """
from itertools import product
from numba.core.dispatcher import Dispatcher
from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.records import Cursor, Frame
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.warm_up import warm_up
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.types.catalog import TYPES

warm_up()
compile_ = Dispatcher.compile
Dispatcher.compile = lambda self, types: print(self.__name__, types) or compile_(self, types)
for name, kind, kernel in product(("moons", "three-classes"), TYPES, KERNELS):
    scene = configure.with_type(catalog.build(name, 700), kind)
    scene = configure.with_settings(scene, kernel=kernel, C=0.01)
    fit = fit_scene(scene)
    scene = edits.remove_points(configure.with_settings(scene, C=0.05), scene.points.ids[:1])
    surface(fit_scene(scene, fit.warm_starts()), Frame(-2, 2, -2, 2, 64, 64), "#ffffff")
fit_scene(configure.with_settings(catalog.build("moons", 3000), gamma=1000.0))
for name, scheme in product(("wine", "digits"), ("ovo", "ovr")):
    fit = fit_scene(configure.with_settings(catalog.build(name), multiclass=scheme))
    fit.classify(fit.scene.x)
for variant in ("smo", "simplified"):
    SceneSteps(catalog.build("two-lines")).at(Cursor(variant, step=3), 0.2)
"""


def test_no_gesture_after_the_warm_up_waits_for_the_compiler():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True) == ""
