"""The command line's options for the data and the model, which all commands share."""

import argparse
from dataclasses import fields
from pathlib import Path

from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.numerals import parse
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.multiclass import SCHEMES
from svmviz.svm.parameters import PARAMETERS
from svmviz.svm.settings import SOLVERS
from svmviz.svm.types.catalog import TYPES

_SETTINGS = ("kernel", "formula", *PARAMETERS, "multiclass", "solver", "tol", "max_iter")
_MORE_HELP = {
    "C": "inf is the hard margin",
    "gamma": "auto is the default for a file, and scale is scikit-learn's",
}
_DECIMAL_MARKS = {"point": ".", "comma": ","}


def _number(text: str, whole: bool = False) -> float:
    try:
        return parse(text, whole)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def whole_number(text: str) -> int:
    return int(_number(text, whole=True))


def _gamma(text: str) -> float | str:
    return text if text in ("auto", "scale") else _number(text)


def _add_generator(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("generated data")
    data.add_argument(
        "--points", type=whole_number, metavar="N", help="points to generate, all classes together"
    )
    data.add_argument("--noise", type=_number, metavar="S", help="the generator's noise")
    data.add_argument("--seed", type=whole_number, metavar="K", help="the generator's seed")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a file")
    group.add_argument("--sheet", help="the workbook's sheet")
    group.add_argument("--transpose", action="store_true", help="take each column as a point")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1252; default: detect it")
    group.add_argument(
        "--decimal", choices=_DECIMAL_MARKS, help="where the file leaves it in doubt"
    )
    group.add_argument(
        "--date-order",
        choices=("day-first", "month-first"),
        help="where the file leaves it in doubt",
    )
    group.add_argument("--labels", type=Path, metavar="FILE", help="labels in a file of their own")


def _add_columns(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("columns, by name or by number from 1")
    group.add_argument("--label", metavar="COLUMN", help="the class label")
    group.add_argument("--features", metavar="LIST", help="such as age,3-12; default: all usable")
    group.add_argument("--exclude", metavar="LIST", help="columns that are no features")
    group.add_argument("--x", metavar="COLUMN", help="the x axis; with --y, train on these two")
    group.add_argument("--y", metavar="COLUMN", help="the y axis, or regression's target")
    group.add_argument("--pca", action="store_true", help="use the first two principal components")


def _add_rows(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("rows")
    group.add_argument("--missing", choices=("skip", "fill"), help="default: skip")
    group.add_argument("--positive", metavar="CLASS", help="the positive class; default: the last")
    group.add_argument("--test", type=Path, metavar="FILE", help="a separate test set")
    group.add_argument(
        "--test-share", type=_number, metavar="SHARE", help="hold out this share, such as 0.25"
    )


def _add_model(parser: argparse.ArgumentParser) -> None:
    model = parser.add_argument_group("model")
    model.add_argument("--type", choices=TYPES, help="default: c-svc")
    model.add_argument("--kernel", choices=KERNELS, help="default: rbf")
    model.add_argument(
        "--formula",
        metavar="TEXT",
        help='a typed kernel over x1, x2, z1, z2, dot, dist and gamma, such as "(dot + 1)^2"',
    )
    for name, parameter in PARAMETERS.items():
        flag = f"-{name}" if len(name) == 1 else f"--{name}"
        read = _gamma if name == "gamma" else whole_number if parameter.whole else _number
        meaning = parameter.meaning[0].lower() + parameter.meaning[1:]
        more = f"; {_MORE_HELP[name]}" if name in _MORE_HELP else ""
        model.add_argument(flag, type=read, help=meaning + more)
    model.add_argument(
        "--class-weight",
        action="append",
        default=[],
        metavar="W",
        help="balanced, or CLASS=WEIGHT for each class",
    )
    model.add_argument(
        "--standardize",
        action=argparse.BooleanOptionalAction,
        help="default: for regression, and for a file whose spreads differ tenfold",
    )
    model.add_argument(
        "--multiclass", choices=SCHEMES, help="one-vs-one, the default, or one-vs-rest"
    )
    model.add_argument("--solver", choices=SOLVERS, help="default: auto")
    model.add_argument(
        "--tol", type=_number, help="the largest KKT violation; default: solve until certified"
    )
    model.add_argument("--max-iter", type=whole_number, metavar="N", help="the step limit")


def add_to(parser: argparse.ArgumentParser) -> None:
    for add_group in (_add_generator, _add_reading, _add_columns, _add_rows, _add_model):
        add_group(parser)


def options(arguments: argparse.Namespace) -> Options:
    given = vars(arguments)
    values = {field.name: given[field.name] for field in fields(Options) if field.name in given}
    values["decimal"] = _DECIMAL_MARKS.get(arguments.decimal)
    values["class_weight"] = tuple(arguments.class_weight)
    settings = {name: given[name] for name in _SETTINGS if given[name] is not None}
    auto_gamma = settings.get("gamma") == "auto"
    scale_gamma = settings.get("gamma") == "scale"
    if auto_gamma or scale_gamma:
        del settings["gamma"]
    return Options(**values, auto_gamma=auto_gamma, scale_gamma=scale_gamma, settings=settings)
