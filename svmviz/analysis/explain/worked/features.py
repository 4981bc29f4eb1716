"""What the entries of x and w stand for."""

import numpy as np

from svmviz.analysis.explain.prose import LONGEST_VECTOR, Block, Paragraph, rounded_tex
from svmviz.analysis.fit import Fit
from svmviz.analysis.scoring.summary import linear_form
from svmviz.numerals import listed
from svmviz.scene.scene import Scene

_MOST_NAMED = 8  # variables in one sentence. More would bury the solution.
_BY_NUMBER = "To tell it from a coordinate, point 1 is written $x^{(1)}$."


def _variable_names(scene: Scene) -> list[str]:
    """Without regression's target, which is no part of x."""
    return scene.encoding.names(scene.columns)[: scene.x.shape[1]]


def named_variables(scene: Scene) -> list[Block]:
    names = _variable_names(scene)
    if len(names) < 2:
        return []
    if scene.draws_its_inputs:
        text = "The coordinates of a point are $x_1$ across and $x_2$ up"
        if all(names):
            return [Paragraph(f"{text}, which are @ and @. {_BY_NUMBER}", tuple(names))]
        return [Paragraph(f"{text}. {_BY_NUMBER}")]
    text = f"Each $x_i$ has {len(names):,} entries, which stand for @."
    if scene.encoding.categories:
        text += " An entry for a word is 1 in the rows that have that word, and 0 in the others."
    return [Paragraph(f"{text} {_BY_NUMBER}", (listed(names, _MOST_NAMED),))]


def named_weights(fit: Fit) -> list[Block]:
    """The entries of a linear model's w by name. Of a long one, those that move f most."""
    scene = fit.scene
    w, _ = linear_form(fit)
    if w is None or scene.draws_its_inputs or len(w) < 2:
        return []
    names = _variable_names(scene)
    shown = np.arange(len(w))
    opening = "The weights are"
    if len(w) > LONGEST_VECTOR:
        # A weight's size depends on its feature's unit, so it is ranked with the feature's spread.
        effects = np.abs(w) * scene.training_variables[:, : len(w)].std(axis=0)
        shown = np.argsort(-effects, kind="stable")[:_MOST_NAMED]
        opening = f"$w$ has {len(w):,} entries. In order of their effect on $f$, the first are"
    entries = ", ".join(f"${rounded_tex(w[k])}$ for @" for k in shown)
    return [Paragraph(f"{opening} {entries}.", tuple(names[k] for k in shown))]
