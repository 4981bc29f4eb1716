"""svmviz tune"""

import argparse
import json

from svmviz import console, source_arguments
from svmviz.cli.common import opened

SUMMARY = "search C and γ by cross-validation"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--folds", type=source_arguments.whole_number, default=5, help="default: 5")


def run(arguments: argparse.Namespace) -> int:
    scene = opened(arguments).scene
    with console.progress("Tuning") as report:
        from svmviz.analysis.scoring import tuning, tuning_report

        search = tuning.Search(scene, arguments.folds)
        search.run(lambda: report(search.fraction))
    console.write(
        json.dumps(tuning_report.as_json(search))
        if arguments.json
        else tuning_report.as_text(search)
    )
    return 0
