"""From a table and the column options to each column's role, guessing what was not said."""

from dataclasses import replace

from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.tables.choosing import label_guess
from svmviz.formats.tables.choosing.column_lists import find_columns
from svmviz.formats.tables.choosing.roles import DEFAULT_TYPE, Roles
from svmviz.formats.tables.choosing.usable import Unusable, row_name_column, unusable_columns
from svmviz.formats.tables.columns.typed import TypedTable
from svmviz.numerals import listed

_SUGGESTED_REGRESSION = "svr"


class Asked:
    """The columns that the options name, by their place."""

    def __init__(self, table: TypedTable, options: Options) -> None:
        self.x, self.y, self.label = (
            None if name is None else table.find(name)
            for name in (options.x, options.y, options.label)
        )
        self.features = find_columns(table, options.features)
        self.excluded = set(find_columns(table, options.exclude))
        self.pca = options.pca
        named = [k for k in (self.x, self.y, self.label) if k is not None]
        if len(set(named)) < len(named):
            raise InputError("x, y and the label must be different columns.")
        for place in self.excluded.intersection(named):
            raise InputError(f"{table.name(place)} is both chosen and excluded.")

    def axes(self, regresses: bool) -> list[int]:
        """The features that are to be drawn. In regression, y is the target."""
        return [k for k in (self.x, None if regresses else self.y) if k is not None]

    def names_features(self, regresses: bool) -> bool:
        return bool(self.features) or len(self.axes(regresses)) == (1 if regresses else 2)


def with_features(table: TypedTable, asked: Asked, roles: Roles, usable: list[int]) -> Roles:
    """Add the features and the axes to roles whose label and target are settled."""
    regresses = roles.task == "regress"
    axes = asked.axes(regresses)
    if asked.pca and axes:
        flag = "--y" if asked.x is None else "--x"
        raise InputError(f"{flag} does not go with --pca, which draws the components.")
    if asked.features:
        features = [k for k in asked.features if k not in asked.excluded]
        for place in set(axes).difference(features):
            raise InputError(f"{table.name(place)} is to be drawn, but is not among --features.")
    elif asked.names_features(regresses):
        features = axes
    else:
        taken = {roles.label, roles.target, *asked.excluded}
        features = sorted({*usable, *axes}.difference(taken))
        if asked.pca:
            features = [k for k in features if table.columns[k].kind == "number"]
        if not axes and [table.name(k).lower() for k in features[:3]] == ["y", "x"]:
            features.reverse()
    roles = replace(roles, features=tuple(features), pca=asked.pca)
    others = [k for k in features if k not in axes]
    if regresses:
        if asked.x is None or roles.target is None:
            return roles
        return replace(roles, drawn=(asked.x, roles.target))
    if not axes or len(features) < 2:
        return roles
    x = others[0] if asked.x is None else asked.x
    y = others[0] if asked.y is None else asked.y
    if len(features) == 2:
        roles = replace(roles, features=(x, y))
    return replace(roles, drawn=(x, y))


def _for_regression(
    table: TypedTable, asked: Asked, roles: Roles, free: list[int]
) -> tuple[Roles, bool]:
    label, target = asked.label, asked.y
    if label is not None and target is None:
        column = table.columns[label]
        if column.kind == "number" and column.name.lower() != "class":
            return replace(roles, target=label), True
    if label is None:
        # x and y count as columns here, so that naming them does not change the guess.
        columns = sorted({*free, *asked.axes(regresses=False)})
        label = label_guess.guess_colours(table, columns, regresses=True)
        # In a wider table than x, y and a class, the class helps to predict, as any feature does.
        could_be_feature = len(columns) > 3 and not asked.names_features(regresses=True)
        if could_be_feature or label not in free:
            label = None
    sure = True
    if target is None:
        free = [k for k in free if k != label]
        target, sure = label_guess.guess_target(table, free)
        if asked.names_features(regresses=True) and len(free) > 1:
            sure = label_guess.named_target(table, free) is not None
    return replace(roles, label=label, target=target), sure


def _for_classes(
    table: TypedTable, asked: Asked, roles: Roles, free: list[int]
) -> tuple[Roles, bool]:
    if asked.label is not None:
        return replace(roles, label=asked.label), True
    features_named = asked.names_features(regresses=False)
    label = label_guess.guess_label(table, free, features_named)
    if label.place is None and asked.y is not None:
        return replace(roles, type=_SUGGESTED_REGRESSION, target=asked.y), False
    if asked.y is None and label_guess.suggests_regression(table, free, label):
        target = label_guess.guess_target(table, free).place
        return replace(roles, type=_SUGGESTED_REGRESSION, target=target), False
    return replace(roles, label=label.place), label.sure


def _notes(table: TypedTable, left_out: dict[int, Unusable]) -> tuple[str, ...]:
    notes = []
    for reason in Unusable:
        names = [table.name(k) for k, each in left_out.items() if each is reason]
        if names:
            notes.append(f"Left out as {reason.value}: {listed(names)}.")
    return tuple(notes)


def _usable(table: TypedTable, unusable: dict[int, Unusable]) -> list[int]:
    return [k for k in range(len(table.columns)) if k not in unusable]


def completed(
    table: TypedTable, asked: Asked, roles: Roles, unusable: dict[int, Unusable]
) -> Roles:
    """Add the features, the row name and the notes to roles whose label and target are settled."""
    roles = with_features(table, asked, roles, _usable(table, unusable))
    used = {roles.label, roles.target, *roles.features, *asked.excluded}
    left_out = {k: reason for k, reason in unusable.items() if k not in used}
    roles = replace(roles, row_name=row_name_column(table, left_out))
    if asked.names_features(roles.task == "regress"):
        return roles
    return replace(roles, notes=_notes(table, left_out))


def guess_roles(table: TypedTable, options: Options) -> tuple[Roles, bool]:
    """The likeliest roles that agree with the options, and whether no others are plausible."""
    asked = Asked(table, options)
    unusable = unusable_columns(table)
    usable = _usable(table, unusable)
    # A label may be known for only a few rows, and two rows need two different labels.
    labels = [
        k
        for k, reason in unusable.items()
        if reason in (Unusable.EMPTY, Unusable.TEXT)
        and label_guess.could_label(table.columns[k])
        and (k == len(table.columns) - 1 or label_guess.has_label_name(table.columns[k]))
    ]
    taken = {asked.x, asked.y, asked.label, *asked.features, *asked.excluded}
    free = sorted({*usable, *labels}.difference(taken))
    roles, sure = Roles(type=options.type or DEFAULT_TYPE), True
    if roles.task == "classify":
        roles, sure = _for_classes(table, asked, roles, free)
    elif roles.task == "regress":
        roles, sure = _for_regression(table, asked, roles, free)
    elif asked.label is None:
        roles = replace(roles, label=label_guess.guess_colours(table, free, regresses=False))
    else:
        roles = replace(roles, label=asked.label)
    return completed(table, asked, roles, unusable), sure
