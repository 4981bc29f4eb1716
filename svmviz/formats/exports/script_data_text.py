"""The text of the script's first part, which `script_data.py` fills in."""

from string import Template

DATA = Template('''\
# The training rows: $what.
DATA = np.fromstring(
    """
$rows
""",
    sep=" ",
).reshape(-1, $width)''')

ANSWERS = {
    "classify": Template("CLASSES = $classes\ny = DATA[:, -1].astype(int)"),
    "outliers": Template("y = None"),
    "regress": Template(
        "TARGET_MEAN, TARGET_SPREAD = $mean, $spread\n"
        "y = (DATA[:, -1] - TARGET_MEAN) / TARGET_SPREAD"
    ),
}

TWO_NUMBERS = Template("""\
AXES = $axes
MEAN, SPREAD = np.array($mean), np.array($spread)

$data
$answers
$inputs


X = inputs(ROWS)""")

TWO_INPUTS = """\
ROWS = DATA[:, :2]


def inputs(rows):
    return (np.asarray(rows) - MEAN) / SPREAD"""

ONE_INPUT = """\
ROWS = DATA[:, :1]


def inputs(rows):
    return (np.reshape(rows, (-1, 1)) - MEAN[0]) / SPREAD[0]"""

TABLE = Template('''\
$constants

$data
$answers
ROWS = pd.DataFrame(DATA[:, : len(FEATURES)], columns=FEATURES)$decode_words


def as_table(rows):
    """From a DataFrame that has these columns, or from rows of values in the order of FEATURES."""
    if not isinstance(rows, pd.DataFrame):
        rows = pd.DataFrame(rows, columns=FEATURES)
    table = rows[FEATURES].copy()
${conversions}    return table


$prepare


def inputs(rows):
    return prepare.transform(rows)


X = inputs(ROWS)''')

DECODE_WORDS = '''
for name, words in WORDS.items():  # DATA holds a word as its place in WORDS.
    ROWS[name] = ROWS[name].map(dict(enumerate(words)))


def as_word(cell, words):
    """The cell as the training rows spell it: 1.0 as 1, and OAK as oak. But a is not A."""
    if pd.isna(cell):
        return np.nan
    text = repr(cell).removesuffix(".0") if isinstance(cell, float) else " ".join(str(cell).split())
    if text in words or len(set(text.casefold())) == 1:
        return text
    return next((word for word in words if word.casefold() == text.casefold()), text)'''

CONVERT_WORDS = """\
    for name, words in WORDS.items():
        table[name] = pd.Series([as_word(cell, words) for cell in table[name]], table.index, object)
"""

CONVERT_DATES = """\
    for name in DATES:
        if not pd.api.types.is_numeric_dtype(table[name]):
            dates = pd.to_datetime(table[name], format="ISO8601")
            table[name] = (dates - pd.Timestamp(0)) / pd.Timedelta(days=1)
"""

REFUSE_GAPS = """\
    if table.isna().any(axis=None):
        raise ValueError(f"A row has no value for {table.isna().any().idxmax()}.")
"""

# Of two words only the second has a variable. A word that is not listed sets none.
ONE_HOT = Template("""\
OneHotEncoder(
    categories=$categories,
    handle_unknown="ignore",
    sparse_output=False,
)""")

PREPARE = Template("""\
$definitions
columns = ColumnTransformer([
$entries
])
prepare = Pipeline([("table", FunctionTransformer(as_table)), ("columns", columns)]).fit(ROWS)""")

LEARNED = Template("""

# The values that svmviz learned. Its spreads divide by n - 1, and editing a row does not change
# them, so they differ a little from scikit-learn's. Fitting `prepare` again learns them anew.
fitted = columns.named_transformers_
$assignments""")

TABLE_IMPORTS = (
    "import pandas as pd",
    "from sklearn.compose import ColumnTransformer",
    "from sklearn.pipeline import Pipeline",
    "from sklearn.preprocessing import FunctionTransformer",
)
IMPORTS = {
    "PCA": "from sklearn.decomposition import PCA",
    "SimpleImputer": "from sklearn.impute import SimpleImputer",
    "OneHotEncoder": "from sklearn.preprocessing import OneHotEncoder",
    "StandardScaler": "from sklearn.preprocessing import StandardScaler",
}
