"""From bytes to records, in every format but delimited text."""

import gzip
import io
import random
import struct
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scipy import sparse

from svmviz.errors import InputError
from svmviz.formats.tables.columns.typed import typed_table
from svmviz.formats.tables.readers import content, libsvm
from svmviz.formats.tables.readers.catalog import read_records
from svmviz.formats.tables.readers.labels import with_labels
from tests.formats import table_writers as write

INPUTS = Path(__file__).parents[1] / "inputs"
X = np.array([[1, 2], [2, 1.5], [5, 6], [6, 5.5]])
Y = np.array([0.0, 0, 1, 1])


def read(data):
    if isinstance(data, str):
        data = (INPUTS / data).read_bytes()
    tables = read_records(data)
    assert list(tables) == [""]
    return tables[""]


def cells(records):
    return [[None if cell != cell else cell for cell in column] for column in records.columns]


def random_table(seed, form):
    rng = random.Random(seed)
    count = rng.randint(6, 30)
    table = {}
    for k in range(rng.randint(2, 5)):
        column = [float(f"{rng.gauss(0, 1):.11f}e{rng.randint(-8, 8)}") for _ in range(count)]
        column[rng.randrange(1, count)] = 0.0
        if form != "libsvm":
            column[rng.randrange(1, count)] = None
        table[f"size {k}"] = column
    if not form.startswith(("mat", "libsvm", "orange")):
        days = [rng.randrange(9000) for _ in range(count)]
        table["when"] = [datetime(2000, 1, 1, 6) + timedelta(day) for day in days]
    words = ["oak", "Hawke's Bay", "50% {a}, b", "back\\slash", "NA"]
    labels = [-2.5, 0.0, 1.0, 7.125] if form == "libsvm" else words
    table["kind"] = rng.choices(labels, k=count)
    return table


@pytest.mark.parametrize("form", write.WRITERS)
def test_a_random_table_reads_back_the_same(form):
    for seed in range(15):
        table = random_table(seed, form)
        records = read(write.WRITERS[form](table))
        columns = cells(records)
        names = records.names
        if names is None:
            names = [column.pop(0) for column in columns]
        if form == "orange":  # Its cells stay text until the columns get their types.
            columns[:-1] = [[cell and float(cell) for cell in each] for each in columns[:-1]]
        assert columns == list(table.values())
        if form.startswith(("mat", "libsvm")):
            assert records.label == len(table) - 1
        else:
            assert list(names) == list(table)


@pytest.mark.parametrize("form", write.WRITERS)
def test_a_damaged_file_is_read_or_gets_a_one_line_message(form):
    data = write.WRITERS[form](random_table(0, form))
    rng = random.Random(1)
    messages = []
    for trial in range(60):
        damaged = bytearray(data[: rng.randrange(len(data))] if trial % 3 == 0 else data)
        for _ in range(trial % 3):
            damaged[rng.randrange(len(data))] = rng.randrange(256)
        try:
            read_records(bytes(damaged))
        except InputError as error:
            messages.append(str(error))
    assert messages
    assert not any("\n" in message for message in messages)


def test_arff_comments_and_escapes_stay_out_of_names():
    records = read("weka.arff")
    assert records.names == ["driver's age", "y", "region"]
    assert cells(records)[2] == ["NA", "Hawke's Bay", "NA", "Hawke's Bay"]
    assert (records.label, list(records.lines)) == (2, [6, 7, 8, 9])
    assert "weight to 1 row" in records.notes[0]


def test_sparse_arff_leaves_out_zeros_and_the_first_category():
    records = read(b"@attribute a real\n@attribute c {p,q}\n@data\n{}\n{0 3,1 q}, {2}\n{1 q}")
    assert cells(records) == [[0, 3, 0], ["p", "q", "q"]]


def test_keels_output_is_the_label():
    head = b"@relation r\n@attribute t real [0, 9]\n@attribute a integer[1,2]\n@inputs a\n"
    records = read(head + b"@outputs t\n@data\n1, 2\n3, <null>\n")
    assert (records.label, cells(records)) == (0, [[1, 3], [2, None]])


@pytest.mark.parametrize("row", [b"1", b"1,x", b"1,'2", b"{2 1}", b"1,2,{x}", b"@data"])
def test_a_mistake_in_arff_names_its_line(row):
    with pytest.raises(InputError, match="Line 5 "):
        read(b"@attribute a real\n@attribute b real\n@data\n1,2\n" + row)


def test_oranges_header_lines_give_the_kinds_and_the_class():
    records = read("orange.tab")
    assert cells(records)[2] == ["oak", "oak", "pine", "pine"]
    assert (records.label, records.kinds) == (2, {0: "number", 1: "number", 2: "category"})


def test_a_libsvm_label_may_be_a_target():
    records = read("squares.libsvm")
    assert cells(records) == [list(range(1, 11)), [k * k for k in range(1, 11)]]
    assert records.label == 1


def test_a_column_of_times_is_not_libsvm():
    data = (INPUTS / "times.tsv").read_bytes()
    assert not libsvm.matches(content.Content(data))
    assert not libsvm.matches(content.Content(data.partition(b"\n")[2]))


def test_a_mistake_in_libsvm_names_its_line():
    with pytest.raises(InputError, match="Line 3 "):
        read(b"1 1:2\n-1 1:3\n1 2:1 1:4\n")


def test_matlab_cells_are_labels():
    assert cells(read("cell-labels.mat"))[2] == ["oak", "oak", "pine", "pine"]
    records = read("cell-labels-third-column.mat")
    assert (records.label, cells(records)[3]) == (3, list("ababab"))


def test_each_matrix_is_offered_with_the_vector_that_fits_it():
    data = write.mat_of({"A": X, "a": Y, "B": sparse.csc_array(X[:3]), "b": Y[:3]})
    assert list(read_records(data)) == ["A, a", "B, b"]


def test_labels_that_do_not_fit_are_not_dropped():
    with pytest.raises(InputError, match="one label for each point"):
        read(write.mat_of({"X": X, "y": Y[:3]}))


def test_matlab_7_3_says_how_to_save_again():
    with pytest.raises(InputError, match="-v7"):
        read(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def test_hidden_sheets_are_not_offered_and_merged_labels_fill_down():
    assert cells(read("merged-labels.xlsx"))[0][1:] == list("aaabbb")


def test_merged_labels_fill_down_in_ods():
    first = write.ods_cell("a", 'table:number-rows-spanned="2"') + write.ods_cell(1.0)
    second = "<table:covered-table-cell/>" + write.ods_cell(2.0)
    assert cells(read(write.ods_of(["<table:table-cell/>", first, second]))) == [["a", "a"], [1, 2]]


def test_a_spreadsheet_error_is_missing():
    assert cells(read(write.xlsx({"x": [1.0, "#DIV/0!", 3.0]}))) == [["x", 1, None, 3]]


@pytest.mark.parametrize("name", ["points.npy", "points.npz"])
def test_numpy_files_open(name):
    assert cells(read(name)) == [*X.T.tolist(), Y.tolist()]


@pytest.mark.parametrize("name", ["old-excel.xls", "packed.csv.gz", "packed.zip"])
def test_old_workbooks_and_packed_files_hold_four_points(name):
    numbers = [cell for cell in read(name).columns[0] if str(cell)[0].isdigit()]
    assert len(numbers) == 4


def test_nothing_is_unpickled():
    data = write.saved(lambda file: np.savez(file, X=X.astype(object)))
    with pytest.raises(InputError, match="pickled"):
        read(data)


def test_a_broken_table_in_an_archive_is_not_passed_over():
    with pytest.raises(InputError, match=r"train\.libsvm: Line 2"):
        read(write.zipped({"train.libsvm": "1 1:2\n1 2:1 1:1", "test.libsvm": "1 1:2\n2 1:3"}))


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(b"1,2\n" * 5000),
        write.zipped({name: gzip.compress(b"1 1:2\n" * 1000) for name in "ab"}),
        write.zipped({"a": b"1,2\n" * 5000}),
        write.mat_of({"X": np.zeros((1000, 2))}, do_compression=True),
    ],
    ids=["gz", "gz in zip", "zip", "mat"],
)
def test_the_limit_counts_unpacked_bytes(data, monkeypatch):
    monkeypatch.setattr(content, "MAX_BYTES", 10_000)
    assert len(data) < 10_000
    with pytest.raises(InputError, match="unpacks to more"):
        read(data)


def huge_npy():
    file = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**9, 10**3)}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


def huge_cell_in_a_struct():
    data = write.mat_of({"s": {"c": np.array([["a"] * 7], object)}})
    return data.replace(struct.pack("<ii", 1, 7), struct.pack("<ii", 10**5, 10**5))


def far_xlsx_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD200000"] = 1
    return write.saved(book.save)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (huge_npy, "declares more"),
        (huge_cell_in_a_struct, "damaged"),
        (far_xlsx_cell, "limit"),
        (lambda: write.mat_of({"X": sparse.csc_array((200_000, 90_000))}), "limit"),
        (lambda: b"1 1:1\n2 2000000000:1\n", "limit"),
        (lambda: b"@attribute a real\n" * 1000 + b"@data\n" + b"{}\n" * 60_000, "limit"),
    ],
)
def test_a_huge_declared_shape_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        read(make())


def classes(table):
    names, places = table.columns[table.label].classes()
    return names, places.tolist()


def test_arff_classes_sort_as_in_other_files_and_na_may_be_one():
    assert classes(typed_table(read("weka.arff"))) == (["Hawke's Bay", "NA"], [1, 0, 1, 0])
    signs = read(b"@attribute a real\n@attribute c {1.0,-1.0}\n@data\n1,1.0\n2,-1.0")
    assert classes(typed_table(signs)) == (["-1", "1"], [1, 0])


@pytest.mark.parametrize(
    ("data", "names"),
    [
        ((INPUTS / "apart-y.txt").read_bytes(), ["-1", "1"]),
        (b"city\r\nNew York\r\nNew York\r\nOslo\r\nOslo\r\n", ["New York", "Oslo"]),
        (gzip.compress(b"a\na\nb\nb"), ["a", "b"]),
        (write.saved(lambda file: np.save(file, Y)), ["0", "1"]),
        (write.xlsx({"kind": list("aabb")}), ["a", "b"]),
    ],
    ids=["numbers", "header", "gz", "npy", "xlsx"],
)
def test_labels_may_come_in_a_file_of_their_own(data, names):
    table = with_labels(typed_table(read("apart-x.txt")), data)
    assert table.label == 2
    assert classes(table) == (names, [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"1\n1\n2\n", "3 labels for the table's 4 rows"),
        (b"class\na\na\nb\n", "3 labels"),
        (b"a\na\nb\nb\nb\n", "5 labels"),
        (b"0 0\n1 0\n3 0\n4 1\n", "several cells"),
    ],
)
def test_labels_must_be_one_for_each_row(data, cause):
    with pytest.raises(InputError, match=cause):
        with_labels(typed_table(read("apart-x.txt")), data)


def test_a_damaged_character_in_an_array_is_refused():
    data = write.saved(lambda file: np.save(file, np.array(["a", "q"])))
    with pytest.raises(InputError, match="damaged"):
        read(data.replace(b"q\0\0\0", b"q\0\0\x7f"))


def test_arff_dates_with_a_time_zone_are_in_utc():
    head = b"@attribute t date 'yyyy-MM-dd HH:mm z'\n@data\n"
    records = read(head + b"'2020-01-02 03:00 UTC'\n'2020-01-02 05:00 +0200'")
    assert cells(records) == [[datetime(2020, 1, 2, 3)] * 2]
