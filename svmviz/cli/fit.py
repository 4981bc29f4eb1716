"""svmviz fit"""

import argparse
import json
from pathlib import Path
from typing import Literal

from svmviz import console
from svmviz.cli.common import add_metric, exit_status, opened, trained
from svmviz.errors import InputError

SUMMARY = "train, and print the result"


def _folds(text: str) -> int | Literal["loo"]:
    if text == "loo":
        return "loo"
    if not text.isdecimal() or int(text) < 2:
        raise argparse.ArgumentTypeError(f"takes a number of folds from 2, or loo, not {text}")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cv",
        type=_folds,
        metavar="K|loo",
        help="cross-validate the settings with K folds, or leave one row out at a time",
    )
    add_metric(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--save", type=Path, metavar="SCENE", help="also save the scene")


def run(arguments: argparse.Namespace) -> int:
    from svmviz.formats.disk import is_scene

    if arguments.save and not is_scene(arguments.save):
        raise InputError(
            f"--save writes a scene, so its name must end in .svmviz, not {arguments.save}."
        )
    saved = opened(arguments)
    fit = trained(saved.scene)
    from svmviz.analysis.scoring import report
    from svmviz.analysis.scoring.cross_validation import cross_validate
    from svmviz.analysis.scoring.metrics import choose_metric

    scene, metric, validation = fit.scene, None, None
    if arguments.cv or arguments.metric is not None:
        metric = choose_metric(scene, arguments.metric)
    assert fit.model
    if arguments.cv and fit.model.usable and not fit.model.verdict.substitute:
        count = len(scene.training_rows) if arguments.cv == "loo" else arguments.cv
        validation = cross_validate(scene, count)

    if arguments.save:
        from svmviz.formats.scenes import scene_file

        scene_file.save(arguments.save, saved)
    if arguments.json:
        console.write(json.dumps(report.as_json(fit, metric, validation), allow_nan=False))
    else:
        console.write(report.as_text(fit, metric, validation))
    return exit_status(fit)
