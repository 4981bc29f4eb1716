"""svmviz predict"""

import argparse
from dataclasses import replace
from pathlib import Path

from svmviz import console, source_arguments
from svmviz.cli.common import exit_status, note, trained, write_files
from svmviz.errors import InputError
from svmviz.formats.options import Options

SUMMARY = "apply the model to the rows of another file, or to one point, and write CSV"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s SOURCE (NEW | --point 3,2) [options]"
    parser.add_argument("new", type=Path, nargs="?", metavar="NEW", help="the rows to predict")
    parser.add_argument("--point", metavar="VALUES", help="one value for each feature, such as 3,2")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: print it")
    parser.add_argument("--probability", action="store_true", help="add each class's probability")


def _check(arguments: argparse.Namespace) -> None:
    from svmviz.formats.disk import is_same_file

    new, output = arguments.new, arguments.output
    if (new is None) == (arguments.point is None):
        raise InputError("Give either a file of rows to predict, or one point with --point.")
    if output is None:
        return
    if output.suffix.lower() != ".csv":
        raise InputError(f"The output must end in .csv, not {output.suffix or output.name}.")
    for path in filter(None, (new, arguments.test, arguments.labels)):
        if is_same_file(path, output):
            raise InputError(f"The output would replace its input, {path}. Choose another name.")


def _for_source(source: str, options: Options) -> Options:
    """A scene or a built-in dataset takes no options on reading, so they are for NEW alone."""
    from svmviz.formats.disk import is_scene
    from svmviz.scene.datasets.catalog import DATASETS

    if options.test is not None or not (source in DATASETS or is_scene(Path(source))):
        return options
    return replace(options, transpose=False, encoding=None, decimal=None, date_order=None)


def run(arguments: argparse.Namespace) -> int:
    _check(arguments)
    from svmviz.formats.exports.predictions import predicted_table
    from svmviz.formats.source import open_source
    from svmviz.formats.tables.new_rows import rows_in_file, typed_row

    options = source_arguments.options(arguments)
    scene = open_source(arguments.source, _for_source(arguments.source, options)).scene
    if arguments.new is None:
        rows = typed_row(scene, arguments.point, options)
    else:
        rows = rows_in_file(scene, arguments.new, options)
    fit = trained(scene)
    table = predicted_table(fit, rows, arguments.probability)
    if arguments.new is None and not table.answered:
        raise InputError(f"The point {arguments.point} lacks a usable value for a feature.")
    if arguments.output:
        write_files({arguments.output: table.file_content}, arguments)
    else:
        console.write(table.text, end="")
    for sentence in table.notes:
        note(sentence)
    if fit.notice:
        note(fit.notice.text)
    return exit_status(fit)
