"""svmviz tune"""

import argparse
import json

from svmviz import console, source_arguments
from svmviz.cli.common import add_metric, opened

SUMMARY = "search C, γ and ε by cross-validation"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--folds", type=source_arguments.whole_number, default=5, help="default: 5")
    add_metric(parser)


def run(arguments: argparse.Namespace) -> int:
    scene = opened(arguments).scene
    with console.progress("Tuning") as advance:
        from svmviz.analysis.tuning import report
        from svmviz.analysis.tuning.search import Search

        search = Search(scene, arguments.folds, arguments.metric)
        search.run(lambda: advance(search.fraction))
    console.write(json.dumps(report.as_json(search)) if arguments.json else report.as_text(search))
    return 0
