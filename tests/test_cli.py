import csv
import io
import json
import os
import runpy
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from pytest import approx

from svmviz.cli import main
from svmviz.scene.styles import STYLES

ROOT = Path(__file__).parents[1]


def test_fit_prints_one_object_with_the_promised_keys(run):
    status, out, err = run("fit two-lines --kernel linear --json")
    report = json.loads(out)
    assert (status, err, report["status"]) == (0, "", "optimal")
    assert (report["n_points"], report["n_skipped"], report["classes"]) == (
        100,
        0,
        {"-1": 50, "+1": 50},
    )
    assert (report["settings"]["gamma"], report["settings"]["standardize"]) == (1, False)
    assert len(report["support"]) == report["n_support"] == 11 and report["duality_gap"] < 1e-6
    assert (
        *report["w"],
        report["intercept"],
        report["dual_objective"],
        report["train_accuracy"],
    ) == approx((-1.723966, 1.504645, -2.319525, 7.381992, 0.99))


def test_w_and_b_are_in_the_datas_own_units(run):
    Path("line.csv").write_text(
        "t,v\n" + "".join(f"{1000 + 7 * k},{5 + 21 * k}\n" for k in range(20))
    )
    report = json.loads(run("fit line.csv --type svr --kernel linear --epsilon 0 --json")[1])
    assert report["settings"]["standardize"] and (*report["w"], report["intercept"]) == approx(
        (3, -2995)
    )


@pytest.mark.parametrize(
    ("line", "status", "code"),
    [
        ("moons --kernel sigmoid", "local", 0),
        ("moons --max-iter 5", "stopped", 1),
        ("xor --kernel linear -C inf", "not-separable", 1),
        ("moons --noise 0.5 --gamma 0.01 -C inf", "beyond-precision", 1),
    ],
)
def test_the_exit_status_follows_the_fit(run, line, status, code):
    exit_code, out, _ = run(f"fit {line} --json")
    assert (json.loads(out)["status"], exit_code) == (status, code)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit mons", "Did you mean moons"),
        ("fit moons -C 0", "C must"),
        ("fit moons -C x", "not a number"),
        ("fit moons --points 1", "from 2 to"),
        ("fit", "SOURCE"),
        ("fit imbalanced --type nu-svc", "at most"),
        ("fit iris --x 9", "no column 9"),
        ("fit five-points --seed 3", "fixed"),
        ("tune five-points", "folds"),
        ("render moons -o a.jpg", ".png"),
        ("render moons -o no/a.png", "Cannot save"),
        ("export moons -o a.txt", ".libsvm"),
        ("export moons -o no/a.csv", "Cannot save"),
        ("export xor --kernel linear -C inf -o a.py", "no model"),
        ("fit .", "Cannot read"),
        ("fit moons --save data.csv", ".svmviz"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(run, line, words):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1) and words in err


def test_an_option_overrides_a_saved_scene(run):
    first = json.loads(run("fit moons -C 7 --class-weight +1=2 --save m.svmviz --json")[1])
    assert json.loads(run("fit m.svmviz --json")[1]) == first
    assert json.loads(run("fit m.svmviz --kernel linear --json")[1])["settings"] == first[
        "settings"
    ] | {"kernel": "linear"}


def test_export_writes_the_table_and_the_script(run):
    assert run("export five-points -o a.csv") == run("export five-points -o a.py") == (0, "", "")
    rows = list(csv.DictReader(Path("a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert len(rows) == 5 and "alpha" in rows[0]
    script = runpy.run_path("a.py")
    assert script["predict"](script["DATA"][:, :2]) == [row["class"] for row in rows]


def test_the_libsvm_export_keeps_the_test_points_apart(run):
    assert run("export moons --points 40 -o all.libsvm") == (0, "", "")
    status, _, err = run("export moons --points 40 --test-share 0.25 -o m.libsvm")
    assert status == 0 and "m.test.libsvm" in err and not Path("all.test.libsvm").exists()
    whole, train, test = (
        Path(f"{stem}.libsvm").read_text().splitlines() for stem in ("all", "m", "m.test")
    )
    assert (len(train), len(test)) == (30, 10) and sorted(train + test) == sorted(whole)


def test_export_does_not_replace_its_source(run):
    table = "a,b,kind\n0,0,p\n0,1,p\n3,3,q\n3,4,q\n"
    Path("data.csv").write_text(table)
    status, _, err = run("export data.csv -o ./data.csv")
    assert status == 2 and "its source" in err and Path("data.csv").read_text() == table


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("line", ["explain moons", "fit moons", "tune xor --points 20", "--help"])
def test_a_failed_write_to_standard_output_gives_one_line(line):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "svmviz", *line.split()]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "svmviz: Cannot write to standard output: No space left on device.\n"


@pytest.mark.parametrize(("terminal", "words"), [(False, "ν must"), (True, "nu must")])
def test_an_error_is_readable_under_a_code_page_without_greek(monkeypatch, terminal, words):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", "backslashreplace", write_through=True)
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    assert main(["fit", "moons", "--nu", "7"]) == 2
    assert words in stream.buffer.getvalue().decode()


def test_tune_names_its_best(run):
    report = json.loads(run("tune circles --json")[1])
    assert (
        report["best"]["score"] == 1
        and report["best"]["C"] in report["C"]
        and report["best"]["gamma"] in report["gamma"]
    )


@pytest.mark.parametrize("view", ["plane", "compare", "height", "lift"])
def test_render_makes_each_format(run, view):
    for suffix in ("png", "svg", "pdf", "gif"):
        assert (
            run(
                f"render moons --points 24 --kernel rbf --view {view} --size 480x360 -o f.{suffix}"
            )[0]
            == 0
        )
    with Image.open("f.png") as png, Image.open("f.gif") as gif:
        pixels = np.array(png.convert("RGB")).astype(int)
        assert png.size == gif.size == (480, 360) and gif.n_frames > 5
    assert (pixels[..., 0] > pixels[..., 2] + 30).any() and (
        pixels[..., 2] > pixels[..., 0] + 30
    ).any()
    tags = [node.tag.partition("}")[2] for node in ElementTree.parse("f.svg").iter()]
    assert tags.count("path") >= 12 and "text" in tags and tags.count("image") <= 2
    assert Path("f.pdf").read_bytes().startswith(b"%PDF") and b"/Font" in Path("f.pdf").read_bytes()


def test_a_gif_keeps_the_colour_of_each_class(run):
    assert run("render iris --sweep C --size 480x360 -o f.gif")[0] == 0
    with Image.open("f.gif") as gif:
        for frame in ImageSequence.Iterator(gif):
            colours = np.array([colour for _, colour in frame.convert("RGB").getcolors(1 << 16)])
            for style in STYLES[:3]:
                assert np.abs(colours - ImageColor.getrgb(style.colour)).max(axis=1).min() <= 12


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_gives_a_remedy_and_render_works(tmp_path):
    bare = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_RUNTIME_DIR")
    }
    done = subprocess.run(
        [sys.executable, ROOT / "main.py"], env=bare, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 2 and "no display" in done.stderr and done.stderr.count("\n") == 1
    subprocess.run(
        [sys.executable, "-m", "svmviz", "render", "moons", "-o", tmp_path / "m.png"],
        env=bare,
        check=True,
    )
    assert (tmp_path / "m.png").stat().st_size > 10_000


def test_render_tints_by_probability_or_says_why_it_cannot(run):
    assert run("render moons --size 480x360 --no-legend -o plain.png")[0] == 0
    assert run("render moons --size 480x360 --no-legend --probability -o chance.png")[0] == 0
    with Image.open("plain.png") as plain, Image.open("chance.png") as chance:
        assert (np.array(plain) != np.array(chance)).any(axis=2).mean() > 0.5
    status, _, error = run("render moons --points 6 --probability -o few.png")
    assert status == 2
    assert "at least 5 training points" in error


def test_numpy_is_not_imported_before_its_threads_are_limited():
    check = "import sys, svmviz.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_an_export_never_replaces_the_file_of_test_rows(tmp_path, capsys):
    rows = "a,b,class\n0,0,no\n0,1,no\n3,0,yes\n3,1,yes\n"
    source, held_out = tmp_path / "rows.csv", tmp_path / "held out.csv"
    source.write_text(rows)
    held_out.write_text(rows)
    assert main(["export", str(source), "--test", str(held_out), "-o", str(held_out)]) == 2
    assert "would replace" in capsys.readouterr().err
    assert held_out.read_text() == rows
