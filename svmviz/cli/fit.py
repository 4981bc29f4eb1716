"""svmviz fit"""

import argparse
import json
from pathlib import Path

from svmviz import console
from svmviz.cli.common import exit_status, opened, trained
from svmviz.errors import InputError

SUMMARY = "train, and print the result"


def add_arguments(parser: argparse.ArgumentParser) -> None:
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

    if arguments.save:
        from svmviz.formats.scenes import scene_file

        scene_file.save(arguments.save, saved)
    console.write(
        json.dumps(report.as_json(fit), allow_nan=False) if arguments.json else report.as_text(fit)
    )
    return exit_status(fit)
