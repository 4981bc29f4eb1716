import csv
import io
import random
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from svmviz.errors import InputError
from svmviz.formats.tables.columns.typed import (
    DateOrderDoubtError,
    DecimalDoubtError,
    looks_transposed,
    transposed,
    typed_table,
)
from svmviz.formats.tables.pasting import split_cells
from svmviz.formats.tables.records import Records
from svmviz.formats.tables.text import delimited
from svmviz.numerals import parse

INPUTS = Path(__file__).parents[1] / "inputs"


def records_of(name):
    return delimited.read((INPUTS / name).read_bytes())


def table_of(text, **answers):
    return typed_table(delimited.read_text(text), **answers)


def column_of(*cells, **answers):
    rows = "".join(f"{k}.5\t{cell}\n" for k, cell in enumerate(cells))
    return table_of("x\tv\n" + rows, **answers).columns[1]


def names(table):
    return [column.name for column in table.columns]


def day(year, month, number):
    return (date(year, month, number) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("file", "header", "lines"),
    [
        ("wrapped-header.csv", ["Length (cm)", "Width (cm)", "class"], range(4, 8)),
        ("wrapped-cell.csv", ["x", "note", "y", "class"], range(2, 18, 2)),
        ("error-cell.csv", ["x", "y", "class"], range(2, 7)),
        ("unit-signs.csv", ["x (µm)", "y (°C)", "class"], range(2, 22)),
        ("pandas-header-label-first.csv", ["0", "1", "2"], range(2, 8)),
        ("times.tsv", ["id", "time", "x", "y", "class"], range(2, 6)),
    ],
)
def test_a_file_keeps_its_names_and_each_rows_line(file, header, lines):
    records = records_of(file)
    table = typed_table(records)
    assert names(table) == header
    assert table.lines.tolist() == list(lines)
    assert not looks_transposed(records)


def test_a_spreadsheet_error_is_missing():
    x = typed_table(records_of("error-cell.csv")).columns[0]
    x.check()
    assert_array_equal(x.values, [np.nan, 1.5, 2.5, 0.5, 3.5])


def test_spellings_of_a_label_are_one_class_and_a_note_says_so():
    table = typed_table(records_of("label-spellings.csv"))
    words, places = table.columns[2].classes()
    assert words == ["Café", "tea"]
    assert places.tolist() == [0, 0, 0, 1, 1, 1]
    assert "“tea”, “Tea”" in table.notes[0]


@pytest.mark.parametrize("other", ["male.", "\uff4d\uff41\uff4c\uff45"])
def test_a_full_stop_or_full_width_letters_make_no_new_word(other):
    assert column_of("male", "male", other, "female").words == ("female", "male")


@pytest.mark.parametrize("labels", [["A", "a"], ["AA", "Aa", "aa"]])
def test_letters_that_differ_only_in_case_stay_apart(labels):
    assert column_of(*labels, *labels).classes()[0] == labels


def test_fractions_are_numbers_and_signed_labels_keep_their_sign():
    x, _, label = typed_table(records_of("fractions.csv")).columns
    assert x.values.tolist() == [0.5, 1.5, -1, 0]
    assert label.classes()[0] == ["-1", "+1"]


@pytest.mark.parametrize(
    ("text", "value"),
    [("1/3", 1 / 3), ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("(4.5)", -4.5), ("1 000", 1000)],
)
def test_a_number_means_the_same_in_a_file_pasted_and_typed(text, value):
    [[pasted, _]] = split_cells(f"{text};2")
    assert column_of(text, text).values[0] == parse(pasted) == parse(text) == value


@pytest.mark.parametrize("text", ["10²", "1½"])
def test_raised_digits_are_never_run_together_with_the_others(text):
    with pytest.raises(InputError, match="Line 4"):
        column_of("1", "2", text).check()


def test_a_last_row_of_totals_is_no_point_unless_total_is_a_class():
    rows = "shop,x,y\nnorth,1.5,2\nsouth,2,3\nTotal,3.5,5\n"
    table = table_of(rows)
    assert (len(table), table.notes) == (2, ("Line 4 holds totals, and is left out.",))
    assert len(table_of(rows.replace("north", "Total"))) == 3


def test_a_table_on_its_side_can_be_turned():
    records = records_of("transposed.csv")
    assert looks_transposed(records)
    table = typed_table(transposed(records))
    assert names(table) == ["x1", "x2", "y"]
    assert table.columns[1].values.tolist() == [2, 1.5, 6, 5.5, 7]


@pytest.mark.parametrize("label_row", [0, 2])
def test_a_turned_table_keeps_its_row_of_words(label_row):
    rows = ["u,1.5,2,3,4", "v,5,6,7,8.5"]
    rows.insert(label_row, "kind,a,a,b,b")
    records = delimited.read_text("\n".join(rows))
    assert looks_transposed(records)
    kind = typed_table(transposed(records)).columns[label_row]
    assert (kind.name, kind.values.tolist()) == ("kind", [0, 0, 1, 1])


@pytest.mark.parametrize(
    "text",
    [
        *("2021-03-14", "2021/3/14", "14/03/2021", "3/14/21", "14.03.2021", "14-Mar-21"),
        *("March 14, 2021", "Sunday, 14th March 2021", "3/14/2021 12:00 AM", "2021年3月14日"),
        "2021-03-14T01:00:00+01:00",
    ],
)
def test_dates_are_read_in_their_usual_spellings(text):
    column = column_of(text, text)
    column.check()
    assert (column.kind, column.values[0]) == ("date", day(2021, 3, 14))


def test_a_month_and_year_is_no_fraction():
    assert column_of("3/2021", "4/2021").values[0] == day(2021, 3, 1)


def test_the_user_is_asked_where_day_and_month_could_be_swapped():
    with pytest.raises(DateOrderDoubtError, match="Line 3: 01/02/2024") as caught:
        column_of("01/01/2024", "01/02/2024").check()
    answers = caught.value.choices.values()
    answered = [column_of("01/02/2024", date_order=order).values[0] for order in answers]
    assert answered == [day(2024, 2, 1), day(2024, 1, 2)]
    assert column_of("01/02/2024", "01/13/2024").values[0] == day(2024, 1, 2)


def test_a_doubt_is_raised_only_for_a_column_that_is_checked():
    x, y = table_of("x;y\n1,234;2\n5,678;3\n").columns
    y.check()
    with pytest.raises(DecimalDoubtError, match="Line 2: 1,234 in x"):
        x.check()


def test_a_columns_kind_can_be_changed():
    column = column_of("10", "9", "10").as_kind("category")
    assert (column.words, column.values.tolist()) == (("9", "10"), [1, 0, 1])
    assert column.as_kind("number").values.tolist() == [10, 9, 10]
    with pytest.raises(InputError, match="Line 2: “oak” in v is not a number"):
        column_of("oak", "pine").as_kind("number").check()


def test_cells_without_names_lose_their_title_and_notes():
    rows = [
        ("Report", None, None),
        ("x", "when", "ok"),
        (1.5, datetime(2021, 3, 14), True),
        (2.5, datetime(2021, 3, 15, 12), False),
        ("Source: the lab", None, None),
    ]
    table = typed_table(Records(list(np.array(rows, object).T), None, np.arange(1, 6)))
    assert (names(table), table.lines.tolist()) == (["x", "when", "ok"], [3, 4])
    assert table.columns[1].values.tolist() == [day(2021, 3, 14), day(2021, 3, 15) + 0.5]
    assert table.columns[2].words == ("False", "True")


def test_declared_categories_keep_their_order_and_may_be_called_na():
    cells = np.array(["EU", "NA", None], object)
    records = Records([cells], ["region"], np.arange(3), orders={0: ["NA", "EU"]})
    words, places = typed_table(records).columns[0].classes()
    assert (words, places.tolist()) == (["NA", "EU"], [1, 0, -1])


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("길이,너비,종류", "cp949"), ("長度,寬度,類別", "big5"), ("x (µm),y (°C),c", "utf-8")],
)
def test_a_few_words_show_their_encoding(header, encoding):
    records = delimited.read(f"{header}\n1.5,2.5,a\n2.5,3.5,b\n".encode(encoding))
    assert records.names == header.split(",")


def test_a_named_encoding_is_used_or_refused():
    data = "x,y\n1,ż\n".encode("cp1250")
    assert delimited.read(data, "cp1250").columns[1][0] == "ż"
    with pytest.raises(InputError, match="Line 2 is not text in the encoding utf-8"):
        delimited.read(data, "utf-8")
    with pytest.raises(InputError, match="no text encoding called klingon"):
        delimited.read(data, "klingon")


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("delimiter", ",;\t| ")
def test_a_random_table_reads_back_the_same(delimiter, mark, quoting, seed):
    chance = random.Random(seed)
    count = chance.choice([6, 20, 150])
    kinds = ["number", *chance.choices(["number", "category", "date", "text"], k=3)]
    chance.shuffle(kinds)
    date_form = chance.choice(["%Y-%m-%d", "%d.%m.%Y", "%Y/%m/%d %H:%M"])

    def cell(kind, row):
        """As it is written, and what it means."""
        if kind == "number":
            number = round(chance.uniform(-2000, 2000), 2)
            return f"{number:.2f}".replace(".", mark), number
        if kind == "date":
            days = chance.randrange(20_000)
            return (date(1970, 1, 1) + timedelta(days)).strftime(date_form), days
        if kind == "category":
            word = chance.choice(["oak", "Scots pine", "Käfer"])
            return word, word
        text = chance.choice(["wet, cold", 'the "big" one', "two\nlines", "a; b|c"]) + f" n{row}"
        return text, text.replace("\n", " ")

    rows = [[cell(kind, row) for kind in kinds] for row in range(count)]
    header = [f"{kind} {letter}" for kind, letter in zip(kinds, "abcd", strict=True)]
    out = io.StringIO()
    ending = chance.choice(["\n", "\r\n"])
    writer = csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator=ending)
    writer.writerows([header, *([text for text, _ in row] for row in rows)])
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16"])

    table = typed_table(delimited.read(out.getvalue().encode(encoding)))
    assert names(table) == header
    assert [column.kind for column in table.columns] == kinds
    for k, column in enumerate(table.columns):
        column.check()
        read = column.values.tolist()
        if column.words:
            read = [column.words[int(place)] for place in read]
        assert read == [row[k][1] for row in rows]
