"""svmviz render"""

import argparse
from dataclasses import replace
from pathlib import Path

from svmviz import console, render_arguments
from svmviz.cli.common import exit_status, note, opened, trained
from svmviz.scene.projection import check_view
from svmviz.scene.view_state import ViewState

SUMMARY = "draw the picture to a .png, .svg, .pdf or .gif file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    render_arguments.add_to(parser)


def run(arguments: argparse.Namespace) -> int:
    saved = opened(arguments)
    options = render_arguments.figure_options(arguments)
    view = saved.view_after(ViewState())
    check_view(saved.scene, arguments.view)
    view = view.showing(arguments.view or view.view)
    view = replace(view, overlays=view.overlays.union(arguments.overlay))
    if arguments.probability:
        view = replace(view, overlays=view.overlays | {"probability"})
    with console.progress("Drawing") as report:
        from svmviz.gui.launch import render
        from svmviz.scene.settings import panes

        fit = trained(panes.shown_in(saved.scene, view, 0))
        if arguments.probability:  # It was asked for outright, so a refusal is an error.
            from svmviz.analysis.scoring.probability import calibrate

            fit = replace(fit, calibration=calibrate(fit))
        render(fit, view, options, arguments, report)
    if fit.notice:
        note(fit.notice.text)
    return exit_status(fit)
