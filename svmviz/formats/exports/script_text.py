"""The text of the scikit-learn script, which `script.py` fills in."""

from dataclasses import dataclass, replace
from string import Template

SCRIPT = Template('''\
"""The model that svmviz showed, and the same problem solved by scikit-learn.

The functions here use svmviz's own model. `model`, at the end, is scikit-learn's.$about_pipeline"""

import warnings

$imports

$data

$model


$functions


support = {row for machine in MACHINES for row in machine["support"]}
print("support vectors:", len(support))
$score

# Now scikit-learn, whose solver is LIBSVM.$remark
model = $estimator($parameters)
try:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # It is reported below.
$fit$pipeline
except ValueError as error:
    print("LIBSVM did not reach svmviz's model. It failed:", error)
else:
    svmviz_f = np.array([f(machine, X) for machine in MACHINES])
$libsvm_f
    libsvm_support = $libsvm_support
    difference = np.abs(libsvm_f - svmviz_f).max()
    if difference <= $allowed:
        print("LIBSVM reached the same f as svmviz.")
        if libsvm_support != support:
            print(f"It uses another set of support vectors, {len(libsvm_support)} in all.")
    else:
        print(f"LIBSVM did not reach svmviz's model: f differs by up to {difference:.2g}.")
        print(f"It has {len(libsvm_support)} support vectors.")
        if $libsvm_stopped:
            print("It stopped at max_iter.")
        print("$reason")
        print("The functions in this script still give svmviz's answers.")
''')

# For a model that is no SVM. svmviz trained it with this very estimator.
LEARNER_SCRIPT = Template('''\
"""Trains the model that svmviz showed, with scikit-learn.$about_pipeline"""

$imports

$data
model = $estimator($keywords).fit(X, y)$pipeline


$functions
''')

LEARNER_FUNCTIONS = {
    "classify": """\
def predict(rows):
    return [CLASSES[place] for place in model.predict(inputs(rows))]


print("training accuracy:", model.score(X, y))""",
    "outliers": """\
def predict(rows):
    return model.predict(inputs(rows))""",
    "regress": """\
def predict(rows):
    return model.predict(inputs(rows)) * TARGET_SPREAD + TARGET_MEAN


print("training R squared:", model.score(X, y))""",
}

LEARNER_WITH_THRESHOLD = """\
def predict(rows):
    values = model.decision_function(inputs(rows))
    return [CLASSES[1 if value > $threshold else 0] for value in values]


print("training accuracy:", np.mean(np.array(predict(ROWS)) == np.array(CLASSES)[y]))"""

ABOUT_PIPELINE = """

`predict` takes raw rows: a DataFrame, or lists of values in the order of FEATURES. So does
`pipeline`, which is scikit-learn's throughout. It gives a class as its place in CLASSES.
"""

PIPELINE = Template('pipeline = Pipeline([("prepare", prepare), ("model", $last_step)])')

IN_TARGET_UNITS = """\
in_target_units = TransformedTargetRegressor(
    model,
    func=lambda target: (target - TARGET_MEAN) / TARGET_SPREAD,
    inverse_func=lambda scaled: scaled * TARGET_SPREAD + TARGET_MEAN,
    check_inverse=False,
).fit(X, DATA[:, -1])
"""

WITH_THRESHOLD = Template("""\
with_threshold = FixedThresholdClassifier(
    model, threshold=$threshold, response_method="decision_function"
).fit(X, y)
""")

HARD_MARGIN = "\n# It has no hard margin, but any C above the largest alpha gives the same model."

# By the status of our fit, what to make of a difference.
REASONS = {
    "optimal": "svmviz's model is optimal. If the best b is not unique, LIBSVM's may be as well.",
    "local": "This kernel is not convex, so two solvers can end at different local optima.",
}
UNFINISHED = "svmviz's own fit ended short of the optimum."

MACHINES = Template("""\
# svmviz's model, on the rows of X. "support" maps each support vector's row in X to its
# coefficient, which scikit-learn calls dual_coef_. Of two "classes", the second has f > 0.
MACHINES = [
$machines
]


$function""")

KERNEL = Template('''\
def kernel(x, z):
    """K between each row of x and the point z."""
$body''')

KERNEL_MATRIX = '''\
def kernel_matrix(a, b):
    """LIBSVM does not have this kernel, so scikit-learn gives it the whole matrix."""
    return np.array([kernel(b, point) for point in a])'''

F_BY_KERNEL = """\
def f(machine, x):
    total = np.full(len(x), machine["b"])
    for row, coefficient in machine["support"].items():
        total += coefficient * kernel(x, X[row])
    return total"""

F_BY_W = """\
# Here a sum of kernel values would lose too many digits, so f is w . x + b.
def f(machine, x):
    return x @ machine["w"] + machine["b"]"""

F_BY_FEATURES = Template("""\
# Here a sum of kernel values would lose too many digits, so f is w . features + b.
# Each feature is a product of the coordinates, raised to these powers.
POWERS = np.array($powers)


def f(machine, x):
    features = np.prod(x[:, None, :] ** POWERS, axis=2)
    return features @ machine["w"] + machine["b"]""")


@dataclass(frozen=True)
class Task:
    """The parts of the script that depend on what the model predicts."""

    functions: str
    score: str
    libsvm_f: str  # sets libsvm_f, with a row for each machine if there are several
    imports: tuple[str, ...] = ()
    fit: str = "        model.fit(X, y)"
    libsvm_support: str = "set(model.support_)"
    libsvm_stopped: str = "model.fit_status_ != 0"


_DECISION_FUNCTION = """\
def decision_function(rows):
    return f(MACHINES[0], inputs(rows))


"""
_ACCURACY = 'print("training accuracy:", np.mean(np.array(predict(ROWS)) == np.array(CLASSES)[y]))'

TWO_CLASSES = Task(
    functions=_DECISION_FUNCTION
    + """\
def predict(rows):
    negative, positive = MACHINES[0]["classes"]
    values = decision_function(rows)
    return [CLASSES[positive if value > $threshold else negative] for value in values]""",
    score=_ACCURACY,
    libsvm_f="    libsvm_f = model.decision_function(X)",
)

_HIGHEST_WINS = """\
def predict(rows):
    winners = np.unique(y)[decision_function(rows).argmax(axis=1)]
    return [CLASSES[place] for place in winners]"""

MANY_CLASSES = Task(
    functions='''\
def decision_function(rows):
    """A column for each class that has points: its votes, plus a fraction that breaks ties."""
    x = inputs(rows)
    votes = np.zeros((len(x), len(CLASSES)))
    sums = np.zeros((len(x), len(CLASSES)))
    for machine in MACHINES:
        negative, positive = machine["classes"]
        values = f(machine, x)
        votes[:, positive] += values > 0
        votes[:, negative] += values <= 0
        sums[:, positive] += values
        sums[:, negative] -= values
    scores = votes + sums / (3 * (np.abs(sums) + 1))
    return scores[:, np.unique(y)]


'''
    + _HIGHEST_WINS,
    score=_ACCURACY,
    libsvm_f="""\
    # "ovo" gives f for each pair of classes, with the first of the two as the positive one.
    libsvm_f = -model.set_params(decision_function_shape="ovo").decision_function(X).T
    model.set_params(decision_function_shape="ovr")""",
)

ONE_VS_REST = Task(
    functions='''\
def decision_function(rows):
    """A column for each class that has points: f of its machine against the rest."""
    x = inputs(rows)
    return np.column_stack([f(machine, x) for machine in MACHINES])


'''
    + _HIGHEST_WINS,
    score=_ACCURACY,
    libsvm_f="    libsvm_f = model.decision_function(X).T",
    imports=("from sklearn.multiclass import OneVsRestClassifier",),
    fit="        model = OneVsRestClassifier(model).fit(X, y)",
    libsvm_support="{row for each in model.estimators_ for row in each.support_}",
    libsvm_stopped="any(each.fit_status_ != 0 for each in model.estimators_)",
)


def weighted_one_vs_rest(class_weights: list[float]) -> Task:
    fit = f"""\
        # Each point keeps the weight of its own class in every machine.
        weights = np.array({class_weights!r})[y]
        with config_context(enable_metadata_routing=True):
            model = OneVsRestClassifier(model.set_fit_request(sample_weight=True))
            model.fit(X, y, sample_weight=weights)"""
    imports = (*ONE_VS_REST.imports, "from sklearn import config_context")
    return replace(ONE_VS_REST, fit=fit, imports=imports)


ONE_CLASS = Task(
    functions=_DECISION_FUNCTION
    + '''\
def predict(rows):
    """-1 for an outlier, otherwise +1. A point within rounding of the boundary is inside."""
    return np.where(decision_function(rows) < -$precision, -1, 1)''',
    score='print("training outliers:", np.sum(predict(ROWS) == -1))',
    libsvm_f="    libsvm_f = model.decision_function(X)",
)

REGRESSION = Task(
    functions="""\
def predict(rows):
    return f(MACHINES[0], inputs(rows)) * TARGET_SPREAD + TARGET_MEAN""",
    score="""\
if y.var() > 0:
    print("training R squared:", 1 - np.mean((y - f(MACHINES[0], X)) ** 2) / y.var())""",
    libsvm_f="    libsvm_f = model.predict(X)",
)
