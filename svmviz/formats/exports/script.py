"""The model as a script for scikit-learn.

LIBSVM cannot always reach our model. So the script carries that model and predicts from it, then
trains scikit-learn's estimator and says whether the two agree.
"""

import ast
import inspect
import math
import re
import textwrap
from string import Template
from typing import TYPE_CHECKING

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.exports import script_text as text
from svmviz.formats.exports.script_data import DataPart, data_part
from svmviz.numerals import exact
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.multiclass import REST
from svmviz.svm.types.base import LearnerType

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.svm.dual.machine import Machine
    from svmviz.svm.model import Model

# LIBSVM's tolerance as a share of the margin: tight enough that a model within its reach agrees.
_TOL = 1e-6
# Below this, rounding may keep LIBSVM from ever meeting its tolerance.
_LEAST_TOL = 1e-10
# LIBSVM's step limit: about a second's work on a small problem, and more for a large one.
_LEAST_STEPS = 1_000_000
_STEPS_PER_POINT = 20
# Two models agree if f differs by less than this share of its scale, too little to see in a plot.
_AGREEMENT = 0.005
# The rounding, as a share of f's scale, past which a sum over the support vectors will not do.
_MOST_ROUNDING = 1e-9
_ITEMS_PER_LINE = 3


_TASKS = {"classify": text.TWO_CLASSES, "outliers": text.ONE_CLASS, "regress": text.REGRESSION}


def _scale_of_f(machine: "Machine") -> float:
    """How far f ranges over the training points. In a classifier the margin, 1, is enough."""
    extent = float(np.ptp(machine.values))
    if extent <= machine.precision:  # f is constant, but for rounding.
        return 1.0
    return min(extent, 1.0) if machine.settings.classifies else extent


def _sum_loses_digits(machine: "Machine") -> bool:
    """Whether the terms of Σ αy·K are so large that rounding shows in their sum."""
    space, x = machine.function.space, machine.x
    if not space.explicit:
        return False
    _, points = space.around(space.kernel, x, centred=False)
    largest_sum = np.abs(machine.function.weights).sum() * space.diagonal(points).max()
    return bool(np.finfo(float).eps * largest_sum > _MOST_ROUNDING * _scale_of_f(machine))


def _listing(items: list[str], brackets: str) -> str:
    """One value of a machine's dictionary, with a few items to a line."""
    starts = range(0, len(items), _ITEMS_PER_LINE)
    lines = [", ".join(items[start : start + _ITEMS_PER_LINE]) + ",\n" for start in starts]
    return f"{brackets[0]}\n{textwrap.indent(''.join(lines), '    ')}{brackets[1]}"


def _machine_text(machine: "Machine", with_w: bool, order: list[int]) -> str:
    function = machine.function
    rows = machine.rows[machine.coefficients != 0].tolist()
    support = zip(rows, function.weights.tolist(), strict=True)
    entries = {}
    if REST in machine.pair:
        entries["class"] = repr(int(machine.pair[1]))
    elif machine.settings.classifies:
        entries["classes"] = repr(tuple(map(int, machine.pair)))
    entries["b"] = repr(float(function.intercept))
    entries["support"] = _listing([f"{row}: {weight!r}" for row, weight in support], "{}")
    if with_w:
        # Each feature is a constant times a product of powers, so at (1, 1) it is that constant.
        ones = np.ones_like(machine.x[:1])
        _, constants = function.space.around(function.space.kernel, ones, centred=False)
        w = function.w * constants[:, 0]
        if function.space.kernel.linear:
            w = w[order]
        entries["w"] = _listing(list(map(repr, w.tolist())), "[]")
    body = "".join(f'"{name}": {value},\n' for name, value in entries.items())
    return textwrap.indent("{\n" + textwrap.indent(body, "    ") + "},", "    ")


def _row_statements(kernel: Kernel) -> str:
    """The body of the kernel's `row`, without docstring or annotations, and with no `self`."""
    method = ast.parse(textwrap.dedent(inspect.getsource(kernel.row))).body[0]
    assert isinstance(method, ast.FunctionDef)
    statements = method.body[1:] if ast.get_docstring(method) else method.body
    lines = []
    for statement in statements:
        if isinstance(statement, ast.AnnAssign) and statement.value:
            lines.append(f"{ast.unparse(statement.target)} = {ast.unparse(statement.value)}")
        else:
            lines.append(ast.unparse(statement))
    return re.sub(r"\bself\.(\w+)", lambda found: found[1].upper(), "\n".join(lines))


def _kernel_text(kernel: Kernel, order: list[int]) -> list[str]:
    """The kernel's parameters as constants, and the functions that compute it."""
    constants = [f"{name.upper()} = {getattr(kernel, name)!r}" for name in kernel.parameters]
    parts = ["\n".join(constants)] if constants else []
    body = kernel.row_code(order) or _row_statements(kernel)
    parts.append(text.KERNEL.substitute(body=textwrap.indent(body, "    ")))
    if not kernel.in_libsvm:
        parts.append(text.KERNEL_MATRIX)
    return parts


def _f_from_w(kernel: Kernel, order: list[int]) -> str | None:
    """f as w times the kernel's features, if the script can write those out."""
    if kernel.linear:
        return text.F_BY_W
    powers = kernel.feature_powers(len(order))
    if powers is None:
        return None
    return text.F_BY_FEATURES.substitute(powers=np.array(powers)[:, order].tolist())


def _model_text(model: "Model", order: list[int]) -> str:
    """Our machines, and the function f that evaluates one. `order` is that of X's columns."""
    kernel = model.settings.kernel_function
    from_w = _f_from_w(kernel, order) if any(map(_sum_loses_digits, model.machines)) else None
    with_w = from_w is not None
    needs_kernel = not with_w or not kernel.in_libsvm
    parts = _kernel_text(kernel, order) if needs_kernel else []
    parts.append(from_w or text.F_BY_KERNEL)
    machines = "\n".join(_machine_text(machine, with_w, order) for machine in model.machines)
    return text.MACHINES.substitute(machines=machines, function="\n\n\n".join(parts))


def _parameters(fit: "Fit", model: "Model") -> dict[str, object]:
    """The keywords of scikit-learn's estimator."""
    from svmviz.analysis.fit import class_weights

    scene, settings = fit.scene, model.settings
    kernel = settings.kernel_function
    parameters: dict[str, object] = {"kernel": kernel.name} if kernel.in_libsvm else {}
    for name in settings.parameters:
        if kernel.in_libsvm or name not in kernel.parameters:
            parameters[name] = getattr(settings, name)
    if settings.hard:
        largest_alpha = max(np.abs(machine.coefficients).max() for machine in model.machines)
        parameters["C"] = 10.0 ** math.ceil(math.log10(10 * largest_alpha))
    elif settings.kind.takes_weights and not model.scheme.one_f_for_each_class:
        weights = class_weights(scene, scene.places[scene.training_rows])
        if (weights != 1).any():
            parameters["class_weight"] = {int(k): float(weights[k]) for k in model.classes}
    units = [abs(machine.verdict.certificate.unit) or 1.0 for machine in model.machines]
    tol = max(_TOL * min(1.0, *units), _LEAST_TOL)
    parameters["tol"] = float(f"{tol:.0e}")
    parameters["max_iter"] = max(_LEAST_STEPS, _STEPS_PER_POINT * model.size)
    if len(model.machines) > 1 and not model.scheme.one_f_for_each_class:
        parameters["break_ties"] = True
    return parameters


def _task(fit: "Fit", model: "Model") -> text.Task:
    from svmviz.analysis.fit import class_weights

    if len(model.machines) == 1:
        return _TASKS[model.settings.kind.task]
    if not model.scheme.one_f_for_each_class:
        return text.MANY_CLASSES
    weights = class_weights(fit.scene, fit.scene.places[fit.scene.training_rows])
    if model.settings.hard or not model.settings.kind.takes_weights or (weights == 1).all():
        return text.ONE_VS_REST
    return text.weighted_one_vs_rest(weights.tolist())


def _learner_keywords(fit: "Fit", kind: LearnerType) -> str:
    from svmviz.analysis.fit import class_weights

    scene = fit.scene
    keywords: dict[str, object] = {**scene.settings.type_parameters, **kind.estimator_keywords}
    weights = class_weights(scene, scene.places[scene.training_rows])
    if kind.takes_weights and (weights != 1).any():
        present = np.unique(scene.places[scene.training_rows]).tolist()
        keywords["class_weight"] = {place: float(weights[place]) for place in present}
    return ", ".join(f"{name}={value!r}" for name, value in keywords.items())


def _pipeline(fit: "Fit", data: DataPart) -> tuple[str, set[str]]:
    """The lines that join `prepare` and `model` for a table, and the imports that they need."""
    if not data.is_table:
        return "", set()
    last_step, wrapping, imports = "model", "", set()
    if fit.scene.settings.regresses:
        last_step, wrapping = "in_target_units", text.IN_TARGET_UNITS
        imports = {"from sklearn.compose import TransformedTargetRegressor"}
    elif fit.threshold:
        last_step = "with_threshold"
        wrapping = text.WITH_THRESHOLD.substitute(threshold=repr(fit.threshold))
        imports = {"from sklearn.model_selection import FixedThresholdClassifier"}
    return "\n" + wrapping + text.PIPELINE.substitute(last_step=last_step), imports


def _import_lines(imports: set[str]) -> str:
    lines = {"import numpy as np", *imports}
    return "\n".join(sorted(lines, key=lambda line: (line.startswith("from"), line)))


def sklearn_script(fit: "Fit") -> bytes:
    from svmviz.analysis.prediction import usable_model

    scene, model = fit.scene, usable_model(fit)
    kind = scene.settings.kind
    if kind.estimator is None:
        raise InputError(f"{kind.title} names no scikit-learn estimator, so it has no script.")
    module, _, estimator = kind.estimator.rpartition(".")
    data = data_part(scene)
    pipeline, imports = _pipeline(fit, data)
    imports |= {*data.imports, f"from {module} import {estimator}"}
    about_pipeline = text.ABOUT_PIPELINE if data.is_table else ""
    threshold = exact(fit.threshold)
    if isinstance(kind, LearnerType):
        functions = (
            text.LEARNER_WITH_THRESHOLD if fit.threshold else text.LEARNER_FUNCTIONS[kind.task]
        )
        return text.LEARNER_SCRIPT.substitute(
            about_pipeline=about_pipeline,
            imports=_import_lines(imports),
            estimator=estimator,
            data=data.code,
            keywords=_learner_keywords(fit, kind),
            pipeline=pipeline,
            functions=Template(functions).substitute(threshold=threshold),
        ).encode()
    task = _task(fit, model)
    imports |= {*task.imports}
    keywords = [f"{name}={value!r}" for name, value in _parameters(fit, model).items()]
    if not scene.settings.kernel_function.in_libsvm:
        keywords.insert(0, "kernel=kernel_matrix")
    allowed = _AGREEMENT * min(map(_scale_of_f, model.machines))
    return text.SCRIPT.substitute(
        about_pipeline=about_pipeline,
        imports=_import_lines({*imports, "from sklearn.exceptions import ConvergenceWarning"}),
        estimator=estimator,
        data=data.code,
        model=_model_text(model, data.order),
        functions=Template(task.functions).substitute(
            precision=repr(float(model.machines[0].precision)), threshold=threshold
        ),
        score=task.score,
        remark=text.HARD_MARGIN if model.settings.hard else "",
        parameters=", ".join(keywords),
        pipeline=textwrap.indent(pipeline, " " * 8),
        libsvm_f=task.libsvm_f,
        fit=task.fit,
        libsvm_support=task.libsvm_support,
        libsvm_stopped=task.libsvm_stopped,
        allowed=f"{allowed:.1g}",
        reason=text.REASONS.get(model.verdict.status, text.UNFINISHED),
    ).encode()
