"""Which of its two pictures a model of many features gets, and what can be laid over them."""

from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import PROJECTIONS, ViewState

# A line on the plot is a classifier only where the plot shows all that the model sees.
_ONLY_FLAT = frozenset({"line", "ruler"})
# These lie in the space of the features, which the margin view does not draw.
_NOT_IN_MARGIN_VIEW = _ONLY_FLAT | {"term", "ghost"}


def check_view(scene: Scene, name: str | None) -> None:
    if name in PROJECTIONS and not scene.is_slice:
        raise InputError(
            f"The {name} view is for a model of more than two features. "
            "The plane shows all of this one."
        )


def shows_margin(scene: Scene, view: ViewState) -> bool:
    """The floor of a 3-D view is the slice, so the plot beside it shows that.

    A point's place in the margin view is its f, so a hidden answer gets the slice too.
    """
    if view.hides_answer:
        return False
    return view.projection == "margin" and not view.is_3d and scene.is_slice


def overlays_left_out(scene: Scene, view: ViewState) -> frozenset[str]:
    """Those that would be untrue in this view of the scene."""
    if shows_margin(scene, view):
        return _NOT_IN_MARGIN_VIEW
    return _ONLY_FLAT if scene.is_slice else frozenset()


def overlays_shown(scene: Scene, view: ViewState, pane: int) -> frozenset[str]:
    return view.overlays_in(pane) - overlays_left_out(scene, view)
