"""Opening a table: directly if it has one plausible reading, and otherwise by asking."""

from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.tables.choosing.guessing import guess_roles
from svmviz.formats.tables.choosing.label_guess import could_label
from svmviz.formats.tables.choosing.roles import DEFAULT_TYPE, Roles
from svmviz.formats.tables.columns.typed import DoubtError, TypedTable
from svmviz.formats.tables.loading import Loaded, load_table
from svmviz.formats.tables.questions import ChoiceNeededError
from svmviz.formats.tables.rows import to_scene
from svmviz.numerals import listed
from svmviz.scene.scene import Scene


def _as_argument(table: TypedTable, place: int) -> str:
    """The column's name if a shell takes it as it is, and otherwise its number."""
    name = table.columns[place].name
    return name if name.isidentifier() else str(place + 1)


def _roles_question(table: TypedTable, guess: Roles, options: Options) -> str:
    columns = f"The columns are: {table.listing()}."
    if guess.target is not None:
        target = f"--y {_as_argument(table, guess.target)}"
        if guess.type == (options.type or DEFAULT_TYPE):
            return f"Choose what to predict with --y, for example {target}. {columns}"
        return (
            f"No column is clearly a class label. To predict {table.name(guess.target)}, use "
            f"--type svr {target}. Or name a label with --label, or use --type one-class. {columns}"
        )
    if guess.task == "regress":
        raise InputError(f"Regression needs a column of numbers to predict. {columns}")
    if guess.label is None:
        return (
            "No column looks like a class label. Name one with --label, "
            f"or use --type svr or --type one-class. {columns}"
        )
    choices = [table.name(k) for k, column in enumerate(table.columns) if could_label(column)]
    return (
        f"Choose the label with --label, for example --label {_as_argument(table, guess.label)}. "
        f"It could be {listed(choices)}. {columns}"
    )


def _layout_question(loaded: Loaded, options: Options) -> str | None:
    if len(loaded.sheets) > 1 and options.sheet is None:
        return f"Choose a sheet with --sheet: {', '.join(loaded.sheets)}."
    if loaded.seems_turned and not options.given(["label", "y", "features"]):
        return (
            "The table seems to have a column for each point. Turn it with --transpose, "
            "or keep it as it is by naming its label with --label."
        )
    return None


def open_table(content: bytes | str, title: str, options: Options) -> Scene:
    """`content` is a file's bytes, or pasted text."""
    loaded = load_table(content, options)
    question = _layout_question(loaded, options)
    if question is None:
        table = loaded.table
        if len(table.columns) < 2:
            raise InputError(f"The table needs two columns. It has only {table.name(0)}.")
        roles, sure = guess_roles(table, options)
        if not sure:
            question = _roles_question(table, roles, options)
        else:
            try:
                return to_scene(table, roles, title, options)
            except DoubtError as doubt:
                question = str(doubt)
    raise ChoiceNeededError(question, content, title, options, loaded)
