"""svmviz render"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz import console, render_arguments
from svmviz.cli.common import exit_status, note, opened, trained
from svmviz.scene.scene import Saved
from svmviz.scene.view_state import ViewState

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

SUMMARY = "draw the picture to a .png, .svg, .pdf or .gif file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    render_arguments.add_to(parser)


def prepared(saved: Saved, arguments: argparse.Namespace) -> "tuple[Fit, ViewState]":
    """The first pane's model, and the view to draw it in."""
    from svmviz.scene.settings import panes

    view = render_arguments.view_state(saved, arguments)
    fit = trained(panes.shown_in(saved.scene, view, 0))
    if arguments.probability:  # It was asked for outright, so a refusal is an error.
        from svmviz.analysis.scoring.probability import calibrate

        fit = replace(fit, calibration=calibrate(fit))
    return fit, view


def run(arguments: argparse.Namespace) -> int:
    saved = opened(arguments)
    options = render_arguments.figure_options(arguments)
    with console.progress("Drawing") as report:
        from svmviz.gui.launch import render

        fit, view = prepared(saved, arguments)
        render(fit, view, options, arguments, report)
    if fit.notice:
        note(fit.notice.text)
    return exit_status(fit)
