"""The options of `svmviz render`."""

import argparse
from collections.abc import Callable
from dataclasses import fields, replace

from svmviz.errors import InputError
from svmviz.formats.exports.figure_options import FigureOptions, parse_limits, parse_size
from svmviz.numerals import parse
from svmviz.scene.projection import check_view
from svmviz.scene.scene import Saved
from svmviz.scene.view_state import OVERLAYS, PROJECTIONS, VIEWS, ViewState


def _argument_type(read: Callable[[str], object]) -> Callable[[str], object]:
    """So that argparse names the option beside our own message."""

    def convert(text: str) -> object:
        try:
            return read(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return convert


def add_to(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("figure").add_argument
    number, limits = _argument_type(parse), _argument_type(parse_limits)
    views = (
        "height and lift are the 3-D views; margin and slice show a model of many features; "
        "default: a scene's own, or plane, or margin"
    )
    add("--view", choices=[*VIEWS, *PROJECTIONS], help=views)
    add("--sweep", choices=("C", "gamma"), help="a .gif of this sweep, not of the solver")
    add("--size", type=_argument_type(parse_size), metavar="WxH", help="in pixels, or as 85x60mm")
    add("--dpi", type=number, metavar="N", help="default: 300 for a size in mm")
    add("--font-size", type=number, metavar="PT", help="in points; default: 8 for a size in mm")
    add("--title", default="", metavar="T", help="a line above the figure")
    for axis in "xy":
        add(f"--{axis}label", dest=f"{axis}_label", metavar="T", help="default: the column's name")
        add(f"--{axis}lim", dest=f"{axis}_limits", type=limits, metavar="A,B", help="such as -2,3")
    add("--legend", action=argparse.BooleanOptionalAction, help="default: a scene's own, or on")
    add("--caption", action="store_true", help="state the kernel and its settings")
    add("--probability", action="store_true", help="tint by calibrated probability")
    overlays = f"add an overlay, and repeat for more: {', '.join(OVERLAYS)}"
    add("--overlay", action="append", default=[], choices=OVERLAYS, metavar="NAME", help=overlays)
    add("--grey", action="store_true", help="in greyscale")
    add("--dark", action="store_true", help="on a dark background")


def view_state(saved: Saved, arguments: argparse.Namespace) -> ViewState:
    """The scene's own, with the view and the overlays that were asked for."""
    view = saved.view_after(ViewState())
    check_view(saved.scene, arguments.view)
    view = view.showing(arguments.view or view.view)
    view = replace(view, overlays=view.overlays.union(arguments.overlay))
    if arguments.probability:
        view = replace(view, overlays=view.overlays | {"probability"})
    return view


def figure_options(arguments: argparse.Namespace) -> FigureOptions:
    chosen = {field.name: getattr(arguments, field.name) for field in fields(FigureOptions)}
    return FigureOptions(**chosen)
