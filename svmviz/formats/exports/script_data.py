"""The first part of the script: the training rows, and the way from a raw row to the model's input.

It defines CLASSES, ROWS, X, y and `inputs(rows)`, and for regression TARGET_MEAN and TARGET_SPREAD.
Names enter the script only through `ascii`, so they cannot become code.
"""

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.arrays import Floats
from svmviz.formats.exports import script_data_text as text
from svmviz.scene.scene import Scene

_LINE_WIDTH = 92
_ANSWERS = {"classify": "the class's place in CLASSES", "regress": "the target"}


@dataclass(frozen=True)
class DataPart:
    imports: frozenset[str]
    code: str
    order: list[int]  # for each column of the script's X, its place among the scene's variables
    is_table: bool  # Its rows go through a ColumnTransformer called `prepare`.


def _literal(items: Sequence[Any]) -> str:
    """A list on one line if it is short, and otherwise on several."""
    whole = ascii(list(items))
    if len(whole) <= _LINE_WIDTH // 2:
        return whole
    lines = [""]
    for item in map(ascii, items):
        if lines[-1] and len(lines[-1]) + len(item) > _LINE_WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    return "[\n" + "".join(f"    {line.rstrip()}\n" for line in lines) + "]"


def _scaling(scene: Scene) -> tuple[Floats, Floats]:
    count = len(scene.encoding.sources)
    return scene.scaling.arrays if scene.scaling else (np.zeros(count), np.ones(count))


def _data_block(scene: Scene, columns: Sequence[int], what: str) -> str:
    """The training rows in those columns, each followed by its class or target if it has one."""
    rows, task = scene.training_rows, scene.settings.kind.task
    table = scene.points.features[rows].take(columns, axis=1).tolist()
    if task in _ANSWERS:
        answers = scene.variables[rows, -1] if task == "regress" else scene.places[rows]
        table = [[*row, answer] for row, answer in zip(table, answers.tolist(), strict=True)]
        what += f", and then {_ANSWERS[task]}"
    lines = "\n".join(" ".join(map(repr, row)) for row in table)
    return text.DATA.substitute(what=what, rows=lines, width=len(table[0]))


def _answers(scene: Scene) -> str:
    mean, spread = _scaling(scene)
    return text.ANSWERS[scene.settings.kind.task].substitute(
        classes=_literal([category.name for category in scene.classes]),
        mean=repr(float(mean[-1])),
        spread=repr(float(spread[-1])),
    )


def _is_two_numbers(scene: Scene) -> bool:
    choice = scene.choice
    are_numbers = all(scene.columns[place].kind == "number" for place in choice.used)
    return len(choice.used) == 2 and are_numbers and not choice.pca and not choice.fill


def _two_numbers(scene: Scene) -> DataPart:
    mean, spread = _scaling(scene)
    regresses = scene.settings.regresses
    code = text.TWO_NUMBERS.substitute(
        axes=ascii([scene.columns[place].name for place in scene.choice.used]),
        mean=mean.tolist(),
        spread=spread.tolist(),
        data=_data_block(scene, scene.input_columns, "x" if regresses else "x, y"),
        answers=_answers(scene),
        inputs=text.ONE_INPUT if regresses else text.TWO_INPUTS,
    )
    return DataPart(frozenset(), code, list(range(scene.x.shape[1])), is_table=False)


@dataclass(frozen=True)
class _Step:
    name: str
    transformer: str  # the call that makes it
    learned: dict[str, str]  # the values of its fitted attributes


@dataclass(frozen=True)
class _Group:
    """Columns that go through the same steps."""

    name: str
    columns: list[int]
    variables: list[int]
    steps: list[_Step]


def _array(values: Floats) -> str:
    return f"np.array({_literal(values.tolist())})"


def _filling(scene: Scene, columns: list[int]) -> list[_Step]:
    fills = dict(zip(scene.choice.features, scene.encoding.fills, strict=False))
    if not fills or not set(columns) & fills.keys():
        return []
    values = np.array([fills.get(place, 0.0) for place in columns])
    strategy, statistics = "median", _array(values)
    if scene.columns[columns[0]].has_words:
        words = [scene.columns[place].show(fills[place]) for place in columns]
        strategy, statistics = "most_frequent", f"np.array({_literal(words)}, object)"
    imputer = f'SimpleImputer(strategy="{strategy}", keep_empty_features=True)'
    return [_Step("fill", imputer, {"statistics_": statistics})]


def _standardizing(scene: Scene, variables: list[int]) -> list[_Step]:
    if scene.scaling is None:
        return []
    mean, spread = scene.scaling.arrays
    learned = {"mean_": _array(mean[variables]), "scale_": _array(spread[variables])}
    return [_Step("scale", "StandardScaler()", learned)]


def _component_group(scene: Scene, variables: list[int]) -> _Group:
    plane = scene.encoding.components
    assert plane
    units = np.array(plane.units)
    centring = {"mean_": _array(np.array(plane.centre)), "scale_": _array(units)}
    directions = ", ".join(_literal(plane.directions[k]) for k in variables)
    components = {"mean_": f"np.zeros({len(units)})", "components_": f"np.array([{directions}])"}
    steps = [
        *_filling(scene, list(plane.columns)),
        _Step("centre", f"StandardScaler(with_std={bool((units != 1).any())})", centring),
        _Step("pca", f"PCA({len(variables)})", components),
        *_standardizing(scene, variables),
    ]
    return _Group("components", list(plane.columns), variables, steps)


def _groups(scene: Scene) -> list[_Group]:
    sources = list(enumerate(scene.encoding.sources[: scene.x.shape[1]]))
    components = [k for k, (column, _) in sources if column is None]
    numbers = {k: column for k, (column, word) in sources if column is not None and word is None}
    words = [k for k, (_, word) in sources if word is not None]
    groups = [_component_group(scene, components)] if components else []
    if numbers:
        variables, columns = list(numbers), list(numbers.values())
        steps = [*_filling(scene, columns), *_standardizing(scene, variables)]
        groups.append(_Group("numbers", columns, variables, steps))
    if words:
        encoded = dict(scene.encoding.categories)
        categories = [[scene.columns[k].words[word] for word in encoded[k]] for k in encoded]
        encoder = text.ONE_HOT.substitute(
            categories=textwrap.indent(_literal(categories), "    ").lstrip()
        )
        steps = [*_filling(scene, list(encoded)), _Step("one-hot", encoder, {})]
        groups.append(_Group("words", list(encoded), words, steps))
    return groups


def _distinct_names(scene: Scene) -> list[str]:
    """A name that repeats gets .1, .2 and so on, as it does when pandas reads the file."""
    names = []
    seen: Counter[str] = Counter()
    for place, column in enumerate(scene.columns):
        name = column.name or "xy"[place]
        names.append(f"{name}.{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return names


def _transformer(groups: list[_Group], names: list[str]) -> str:
    """The ColumnTransformer, fitted, with svmviz's own values in place of those that it learns."""
    definitions, entries, assignments = [], [], []
    for group in groups:
        steps = "".join(f'("{step.name}", {step.transformer}),\n' for step in group.steps)
        pipeline = f"Pipeline([\n{textwrap.indent(steps, '    ')}])" if steps else '"passthrough"'
        columns = _literal([names[place] for place in group.columns])
        definitions.append(f"{group.name}_columns = {columns}\n{group.name}_steps = {pipeline}")
        entries.append(f'    ("{group.name}", {group.name}_steps, {group.name}_columns),')
        for step in group.steps:
            for attribute, value in step.learned.items():
                assignments.append(f'fitted["{group.name}"]["{step.name}"].{attribute} = {value}')
    code = text.PREPARE.substitute(definitions="\n".join(definitions), entries="\n".join(entries))
    if assignments:
        code += text.LEARNED.substitute(assignments="\n".join(assignments))
    return code


def _table(scene: Scene) -> DataPart:
    names, groups, places = _distinct_names(scene), _groups(scene), scene.input_columns
    columns = {names[place]: scene.columns[place] for place in places}
    words = {name: column.words for name, column in columns.items() if column.has_words}
    dates = [name for name, column in columns.items() if column.kind == "date"]
    constants = [f"FEATURES = {_literal(list(columns))}"]
    conversions = []
    if words:
        entries = "".join(f"{name!a}: {_literal(each)},\n" for name, each in words.items())
        constants.append(f"WORDS = {{\n{textwrap.indent(entries, '    ')}}}")
        conversions.append(text.CONVERT_WORDS)
    if dates:
        constants.append(f"DATES = {_literal(dates)}  # The model sees days since 1970.")
        conversions.append(text.CONVERT_DATES)
    if not scene.encoding.fills:
        conversions.append(text.REFUSE_GAPS)
    code = text.TABLE.substitute(
        constants="\n".join(constants),
        data=_data_block(scene, places, "FEATURES"),
        answers=_answers(scene),
        decode_words=text.DECODE_WORDS if words else "",
        conversions="".join(conversions),
        prepare=_transformer(groups, names),
    )
    classes = {step.transformer.partition("(")[0] for group in groups for step in group.steps}
    imports = {*text.TABLE_IMPORTS, *(text.IMPORTS[name] for name in classes)}
    order = [variable for group in groups for variable in group.variables]
    return DataPart(frozenset(imports), code, order, is_table=True)


def data_part(scene: Scene) -> DataPart:
    return _two_numbers(scene) if _is_two_numbers(scene) else _table(scene)
