"""What the commands share: opening SOURCE, training, and writing files."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz import source_arguments
from svmviz.errors import InputError

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.scene.scene import Saved, Scene


def opened(arguments: argparse.Namespace) -> "Saved":
    """SOURCE, with the options applied."""
    from svmviz.formats.source import open_source

    return open_source(arguments.source, source_arguments.options(arguments))


def note(text: str) -> None:
    """Tell the user something that is no part of the output."""
    print(f"svmviz: {text}", file=sys.stderr)


def trained(scene: "Scene") -> "Fit":
    from svmviz.analysis.fit import fit_scene

    fit = fit_scene(scene)
    if fit.refusal and fit.refusal.hint:
        raise InputError(
            "A classifier needs points of two classes."
            if len(scene.points)
            else "There are no points."
        )
    if fit.refusal:
        raise InputError(fit.refusal.text)
    return fit


def write_files(files: dict[Path, bytes], arguments: argparse.Namespace) -> None:
    """Write none of them if one would replace a file that the data came from."""
    from svmviz.formats import disk

    sources = [Path(each) for each in (arguments.source, arguments.test, arguments.labels) if each]
    for path in files:
        if any(disk.is_same_file(path, source) for source in sources):
            raise InputError(f"The export would replace its source, {path}. Choose another name.")
    for path, data in files.items():
        disk.write_bytes(path, data)


def exit_status(fit: "Fit") -> int:
    assert fit.model
    verdict = fit.model.verdict
    # A perceptron that ends with errors has still done all that its method does.
    return 0 if verdict.solved or verdict.surprising else 1


def add_metric(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--metric", metavar="NAME", help="accuracy, balanced-accuracy, f1, auc, r2 or rmse"
    )
