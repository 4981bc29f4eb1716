"""svmviz export"""

import argparse
from pathlib import Path

from svmviz.cli.common import exit_status, note, opened, trained, write_files
from svmviz.errors import InputError

SUMMARY = "write the points as .csv or .libsvm, or the model as a scikit-learn .py script"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")


def run(arguments: argparse.Namespace) -> int:
    from svmviz.formats.exports import point_files
    from svmviz.formats.exports.script import sklearn_script

    scene = opened(arguments).scene
    output = arguments.output
    suffix = output.suffix.lower()
    if suffix == ".libsvm":  # It holds only points, so nothing is trained.
        files = point_files.libsvm_files(scene, output)
        write_files(files, arguments)
        for path in files.keys() - {output}:
            note(f"The test points are in {path}.")
        return 0
    writers = {".csv": point_files.points_csv, ".py": sklearn_script}
    if suffix not in writers:
        raise InputError(
            f"The output must end in .csv, .libsvm or .py, not {suffix or output.name}."
        )
    fit = trained(scene)
    write_files({output: writers[suffix](fit)}, arguments)
    if fit.notice:
        note(fit.notice.text)
    return exit_status(fit)
