"""From a row's values to the numbers that a model is trained on, before they are scaled.

All of it is learned from training rows alone. A number or a date is one *variable*. A category of
two words is one variable that is 0 or 1, and a larger one has such a variable for each word.
Regression's target is the last variable.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from svmviz.arrays import Bools, Floats
from svmviz.errors import InputError
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.inputs.components import principal_plane
from svmviz.scene.inputs.plane import ComponentPlane

MAX_CELLS = 50_000_000  # of a table, which as doubles take 400 MB


@dataclass(frozen=True)
class Encoding:
    choice: Choice = field(default_factory=Choice)
    # For each feature with words: its column, and the words that have a variable.
    categories: tuple[tuple[int, tuple[int, ...]], ...] = ()
    fills: tuple[float, ...] = ()  # for each feature, if gaps are filled
    typical: tuple[float, ...] = ()  # for each feature, its mean or its commonest word
    components: ComponentPlane | None = None

    @cached_property
    def sources(self) -> tuple[tuple[int | None, int | None], ...]:
        """For each variable, its column and its word. A principal component has neither."""
        found: list[tuple[int | None, int | None]] = [(None, None), (None, None)]
        if self.components is None:
            words_of = dict(self.categories)
            found = [
                (column, word)
                for column in self.choice.features
                for word in words_of.get(column, (None,))
            ]
        if self.choice.target is not None:
            found.append((self.choice.target, None))
        return tuple(found)

    def is_number(self) -> Bools:
        """For each variable, whether it is a number and not the 0 or 1 of a word."""
        return np.array([word is None for _, word in self.sources])

    def names(self, columns: tuple[Column, ...]) -> list[str]:
        """Of the variables."""
        names = list(self.components.names) if self.components else []
        for place, word in self.sources:
            if place is not None:
                column = columns[place]
                names.append(
                    column.name if word is None else f"{column.name} = {column.words[word]}"
                )
        return names

    def filled(self, features: Floats) -> Floats:
        if not self.fills:
            return features
        places = list(self.choice.features)
        result = features.copy()
        result[:, places] = np.where(np.isnan(features[:, places]), self.fills, features[:, places])
        return result

    def variables(self, features: Floats) -> Floats:
        """A row for each row of features. A word that training never saw sets no variable."""
        features = self.filled(features)
        places = [column for column, _ in self.sources if column is not None]
        if self.components:
            return np.hstack([self.components.project(features), features[:, places]])
        if not self.categories and places == list(range(features.shape[1])):
            return features
        values = features.take(places, axis=1)
        for variable, (_, word) in enumerate(self.sources):
            if word is not None:
                values[:, variable] = values[:, variable] == word
        return values


def _commonest(codes: Floats) -> float:
    return float(np.bincount(codes[~np.isnan(codes)].astype(np.int64)).argmax())


def _fills(columns: list[Column], values: Floats) -> Floats:
    """The median, or the commonest word."""
    empty = np.isnan(values).all(axis=0)
    if empty.any():
        name = columns[int(empty.argmax())].name
        raise InputError(f"No training row has a value for {name}, so its gaps cannot be filled.")
    fills: Floats = np.nanmedian(values, axis=0)
    for place, column in enumerate(columns):
        if column.has_words:
            fills[place] = _commonest(values[:, place])
    return fills


def learn(columns: tuple[Column, ...], choice: Choice, training: Floats) -> Encoding:
    """`training` holds the features of the training rows."""
    if not len(training):
        return Encoding(Choice(choice.features, choice.target))
    used = [columns[place] for place in choice.features]
    values = training.take(choice.features, axis=1)
    fills = _fills(used, values) if choice.fill else np.empty(0)
    if choice.fill:
        values = np.where(np.isnan(values), fills, values)

    typical, categories = values.mean(axis=0), []
    for place, column in enumerate(used):
        if column.has_words:
            typical[place] = _commonest(values[:, place])
            seen = np.unique(values[:, place]).astype(int).tolist()
            categories.append((choice.features[place], tuple(seen[1:] if len(seen) == 2 else seen)))
    if choice.pca and categories:
        name = columns[categories[0][0]].name
        raise InputError(f"Principal components take only numbers, and {name} holds words.")

    encoding = Encoding(
        choice,
        tuple(categories),
        tuple(fills.tolist()),
        tuple(typical.tolist()),
        principal_plane(values, choice.features) if choice.pca else None,
    )
    if len(encoding.sources) * len(training) > MAX_CELLS:
        raise InputError(
            f"With a variable for each word, the table would have over {MAX_CELLS:,} cells. "
            "Leave out the columns that have many different words."
        )
    return encoding
