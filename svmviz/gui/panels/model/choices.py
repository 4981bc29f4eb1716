"""The lists of model types and of kernels, for the Model tab and the line above the plot."""

from functools import partial

from svmviz.gui.common.widgets import Choice
from svmviz.gui.document import Document
from svmviz.scene.settings import switches
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.types.catalog import TYPES


def type_choice(document: Document, compact: bool) -> Choice:
    titles = {name: kind.short_title if compact else kind.title for name, kind in TYPES.items()}
    choice = Choice("Model type", "What the machine learns", titles, "compact" if compact else "")
    choice.chosen.connect(
        lambda kind: document.edit("Change model type", partial(switches.to_type, kind=kind))
    )
    return choice


def kernel_choice(document: Document, compact: bool) -> Choice:
    ending = "" if compact else " kernel"
    titles = {name: kernel.title + ending for name, kernel in KERNELS.items()}
    tip = "How the likeness of two points is measured"
    choice = Choice("Kernel", tip, titles, "compact" if compact else "")
    choice.chosen.connect(
        lambda name: document.edit("Change kernel", partial(switches.to_kernel, kernel=name))
    )
    return choice
