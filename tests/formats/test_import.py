import io
import zipfile
from math import inf

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.io import savemat

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring.summary import linear_form, score
from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.source import open_source, open_table
from svmviz.formats.tables.questions import ChoiceNeededError

ROWS = [(1.5, -0.25, "a"), (2.75, 3.0, "b"), (-4.125, 1250.5, "a"), (0.5, 6.5, "b")]
CLEAN = "x,y,kind\n" + "".join(f"{x},{y},{label}\n" for x, y, label in ROWS)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
BODY = CLEAN.splitlines()[1:]


def read(data, **options):
    content = data.encode() if isinstance(data, str) else data
    return open_table(content, "", Options(**options)).scene


def rows_of(scene):
    return [
        (x, y, scene.classes[place].name)
        for (x, y), place in zip(scene.xy.tolist(), scene.places, strict=True)
    ]


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


FORMS = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "thousands": GERMAN.replace("1250,5", "1.250,5"),
    "quoted thousands": CLEAN.replace("1250.5", '"1,250.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": CLEAN.replace(",", "     ").replace("\n", "\n  "),
    "aligned with commas": GERMAN.replace(";", "  "),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no header": "\n".join(BODY),
    "title": "Measurements, 2 May 2024\n\n" + CLEAN,
    "padded title": "Report;;\n;;\n" + GERMAN,
    "separator line": "sep=;\n" + GERMAN,
    "blank rows": CLEAN.replace("\n", "\n\n") + ",,\n",
    "index": ",x,y,kind\n" + "\n".join(f"{k},{line}" for k, line in enumerate(BODY)),
    "r row names": '"x" "y" "kind"\n'
    + "\n".join(f'"{k + 1}" {line.replace(",", " ")}' for k, line in enumerate(BODY)),
    "padded": CLEAN.replace(",", " ,  "),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "accounting": CLEAN.replace("-4.125", "(4.125)").replace("-0.25", "0.25-"),
    "full width": CLEAN.replace("1.5", "１．５"),
    "true minus": CLEAN.replace("-", "−"),
    "comments": "# made by hand\n# " + CLEAN + "# the end\n",
    "footer": CLEAN + "\nSource: the lab\n",
    "header twice": "\n".join(["x,y,kind", *BODY[:2], "x,y,kind", *BODY[2:]]),
    "label first": "kind,x,y\n" + "".join(f"{label},{x},{y}\n" for x, y, label in ROWS),
    "arff": (
        "% note\n@RELATION r\n@attribute 'x 1' real\n@attribute y "
        "real\n@attribute kind {a,b}\n@data\n"
    )
    + "\n".join(BODY),
    "xlsx": workbook(Notes=[["read me"]], Data=[["Title"], [], ["x", "y", "kind"], *ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(form):
    scene = read(FORMS[form])
    assert rows_of(scene) == ROWS and scene.skipped == 0


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1252", ("Größe", "Länge der Blüte", "Käfer")), ("gbk", ("密度", "含糖率", "好瓜"))],
)
def test_legacy_encodings_keep_their_names(encoding, names):
    scene = read(CLEAN.replace("x,y,kind", ",".join(names)).encode(encoding))
    assert scene.axes == names[:2]


@pytest.mark.parametrize(
    ("labels", "order"),
    [
        (["10", "9"], ["9", "10"]),
        (["+", "-"], ["-", "+"]),
        (["yes", "no"], ["no", "yes"]),
        (["+1", "-1"], ["-1", "+1"]),
        (["1.0", "0.0"], ["0", "1"]),
    ],
)
def test_class_order(labels, order):
    scene = read("".join(f"{k}.5,{k}.25,{labels[k % 2]}\n" for k in range(6)))
    assert [category.name for category in scene.classes] == order


def test_rows_that_miss_a_used_value_are_counted():
    scene = read(CLEAN + "NA,1,a\n2,,b\n3,4,\n")
    assert (rows_of(scene), scene.skipped) == (ROWS, 3)


def test_svm_toy_and_matlab_files():
    assert rows_of(read("1 1:0.25 2:0.5\n2 2:0.75\n")) == [(0.25, 0.5, "1"), (0, 0.75, "2")]
    out = io.BytesIO()
    savemat(out, {"points": np.array([[1.5, 2, 3], [4, 5, 6.5]]), "t": np.array([0, 1, 1])})
    assert rows_of(read(out.getvalue())) == [(1.5, 4, "0"), (2, 5, "1"), (3, 6.5, "1")]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (CLEAN.replace("2.75", "2.7o"), "Line 3: “2.7o” in x is not a number"),
        (CLEAN.replace("1.5", "l.5"), "Line 2: “l.5”"),
        (CLEAN.replace("3.0,b", "3,0,b"), "Line 3 has more cells"),
        (CLEAN.replace("6.5", "inf"), "Line 5: inf in y is too large"),
        (CLEAN.replace("3.0,b", '3.0,"b'), "Line 3 opens a quotation"),
        ("x;y;c\n1,234;2;a\n5,678;3;b\n", "Line 2: 1,234 in x could mean 1234"),
        ("1 1:2 2:3\n2 1:x\n", "Line 2 is not a label"),
        ("", "empty"),
        ("just words\nand more\n", "no numbers"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"MATLAB 5.0 broken" * 20, "MATLAB"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), "not text"),
        ("1,2,a\n" * 250_001, "250,000 rows"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_its_cause_and_line(data, words):
    with pytest.raises(InputError, match=words):
        read(data)


def test_a_doubtful_decimal_mark_can_be_settled():
    text = "x;y;c\n1,234;2;a\n5,678;3;b\n"
    assert [read(text, decimal=mark).xy[0, 0] for mark in ",."] == [1.234, 1234]


def test_two_readings_are_never_settled_silently():
    for data in (
        "0,0,0\n0,1,1\n1,0,1\n1,1,0\n",
        "a,b,c,k\n1.5,2.5,s,p\n4.5,5.5,t,q\n3.5,1.5,s,q\n",
        workbook(A=ROWS, B=ROWS),
    ):
        with pytest.raises(ChoiceNeededError):
            read(data)
    assert rows_of(read(workbook(A=ROWS[:2], B=ROWS), sheet="B")) == ROWS


def test_oversized_files_are_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="200 MB"):
        open_source(str(tmp_path / "big.csv"), Options())
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(200_000_001))
    with pytest.raises(InputError, match="unpacks"):
        read(out.getvalue())


@settings(max_examples=600)
@given(
    st.sampled_from([*FORMS.values(), "1 1:0.25 2:0.5\n2 2:0.75\n"]),
    st.lists(
        st.tuples(
            st.floats(0, 1),
            st.integers(0, 12),
            st.one_of(
                st.binary(max_size=3),
                st.sampled_from([b'"', b",", b"\n", b";", b" ", b"#", b"e9", b"@data"]),
            ),
        ),
        max_size=4,
    ),
)
def test_a_damaged_table_gives_a_message_or_a_sound_scene(sample, damage):
    data = bytearray(sample.encode() if isinstance(sample, str) else sample)
    for share, length, noise in damage:
        data[(at := int(share * len(data))) : at + length] = noise
    try:
        scene = read(bytes(data))
    except InputError as error:
        assert str(error)
    else:
        assert np.isfinite(scene.xy).all() and set(scene.points.labels) <= {
            c.key for c in scene.classes
        }


@pytest.mark.parametrize(
    ("name", "columns", "counts"),
    [
        ("heart_scale", {"x": "1", "y": "4"}, [150, 120]),
        ("fourclass_scale", {}, [555, 307]),
        ("banana.dat", {}, [2924, 2376]),
        ("synth.tr", {}, [125, 125]),
        ("testSet.txt", {}, [54, 46]),
        ("ex6data1.mat", {}, [30, 21]),
        ("ex6data3.mat", {}, [105, 106]),
        (
            "Social_Network_Ads.csv",
            {"x": "Age", "y": "EstimatedSalary", "label": "Purchased"},
            [257, 143],
        ),
        ("iris_r.csv", {"pca": True}, [50, 50, 50]),
        ("iris.2D.arff", {}, [50, 50, 50]),
        (
            "penguins.csv",
            {"x": "bill_length_mm", "y": "bill_depth_mm", "label": "species"},
            [151, 68, 123],
        ),
        ("watermelon_3.0a.csv", {}, [9, 8]),
        ("watermelon_3_gbk.csv", {"x": "密度", "y": "含糖率", "label": "好瓜"}, [9, 8]),
        ("mcycle.csv", {"type": "svr"}, [133]),
        ("winequality-red.csv", {"pca": True}, [10, 53, 681, 638, 199, 18]),
    ],
)
def test_public_files(shared_data, name, columns, counts):
    scene = open_source(str(shared_data / name), Options(**columns)).scene
    assert np.bincount(scene.places).tolist() == counts
    assert scene.skipped == 2 * (name == "penguins.csv")
    assert (scene.scaling is not None) == (name in ("Social_Network_Ads.csv", "mcycle.csv"))
    fit = fit_scene(scene)
    assert fit.model.verdict.status == "optimal"
    if name == "mcycle.csv":
        assert scene.axes == ("times", "accel") and score(fit, ~scene.points.test) > 0.75


def test_the_published_hard_margin(shared_data):
    fit = fit_scene(
        open_source(
            str(shared_data / "testSet.txt"), Options(settings={"kernel": "linear", "C": inf})
        ).scene
    )
    w, b = linear_form(fit)
    assert (*w, b) == approx((0.8144, -0.2725, -3.838), abs=5e-4)
    assert (fit.model.support + 1).tolist() == [18, 30, 56]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a b c\n1.5 2.5 0\n    7.5 1.2\n3.5 4.5 1\n2.5 0.5 0\n", "Line 3 lacks a cell"),
        (
            'x,y,c\n1.5,2.5,"a\n2.5,3.5,b\n3.5,1.5,a"\n4.5,1,b\n5.5,2,a\n',
            "Line 2 opens a quotation",
        ),
        (CLEAN + "oops,bad,a\n", "Line 6"),
    ],
)
def test_rows_that_would_shift_or_vanish_are_refused(text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_odd_headers_and_first_rows():
    assert read(CLEAN.replace("x,y,kind", "2019,2020,class")).axes == ("2019", "2020")
    assert read("x y species\n1.5 2.5 Iris setosa\n3.5 4.5 Iris virginica\n").axes == ("x", "y")
    assert read(CLEAN.replace("kind\n", "kind\nNA,NA,a\n,,b\n")).skipped == 2
    gases = read("NO,CO,O3,c\n7,1.5,2.5,a\n3,2.5,0.5,b\n9,3.5,1.5,a\n")
    assert gases.choice.features == (0, 1, 2)


def test_late_evidence_and_mixed_per_cents():
    assert read("1;2;a\n3;4;b\n" * 100 + "1.234;2,5;a\n").xy[-1].tolist() == [1234, 2.5]
    assert read("50%,1.5,a\n0.6,2.5,b\n70%,3.5,a\n").xy[:, 0].tolist() == [0.5, 0.6, 0.7]


def test_a_workbooks_own_numbers_ignore_the_decimal_mark():
    rows = [("x", "y", "kind"), (2.125, "1,234", "a"), (3.5, "2,500", "b"), (-4.125, 7, "b")]
    assert rows_of(read(workbook(data=rows), decimal=",")) == [
        (2.125, 1.234, "a"),
        (3.5, 2.5, "b"),
        (-4.125, 7, "b"),
    ]


def test_a_late_dash_changes_no_other_number_of_a_long_table():
    row = ";".join(["0,5"] * 60)
    lines = [f"1,5;{row};a", f"2,125;{row};b"] * 9000 + [f"-;{row};a", f"3,125;{row};a"]
    scene = read("\n".join(lines), x="1", y="2", label="62")
    assert set(scene.xy[:, 0]) == {1.5, 2.125, 3.125} and scene.skipped == 1


def long_table(**changes):
    lines = [f"{k}.25,{k % 97}.5,{'ab'[k % 2]}" for k in range(100_000)]
    for place, line in changes.items():
        lines[int(place[1:])] = line
    return "x,y,kind\n" + "\n".join(lines) + "\n"


def test_a_long_table_keeps_its_order_and_a_class_that_comes_late():
    scene = read(long_table(_99998="99998.25,0.5,late", _70000=""))
    assert scene.xy[:, 0].tolist() == [k + 0.25 for k in range(100_000) if k != 70000]
    assert [c.name for c in scene.classes] == ["a", "b", "late"] and scene.places[-2] == 2


@pytest.mark.parametrize("place", [500, 90_000])
def test_a_long_table_names_the_line_of_a_mistake(place):
    with pytest.raises(InputError, match=f"Line {place + 2} has 4 cells"):
        read(long_table(**{f"_{place}": "1.5,2.5,3.5,a"}))


def test_an_extra_cell_where_a_long_table_is_cut_is_reported():
    body = long_table().partition("\n")[2]
    middle = body.count("\n", 0, len(body) // 2)
    for place in range(middle - 1, middle + 3):
        with pytest.raises(InputError, match=f"Line {place + 2} has 4 cells"):
            read(long_table(**{f"_{place}": "1000.5,2,3.5,a"}))


def test_a_long_table_whose_labels_stop_early_skips_the_rest():
    lines = (f"{k}.25,{k % 97}.5,{'ab'[k % 2] * (k < 1000)}" for k in range(100_000))
    scene = read("x,y,kind\n" + "\n".join(lines))
    assert (len(scene.points), scene.skipped) == (1000, 99_000)
