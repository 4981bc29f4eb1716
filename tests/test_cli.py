import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from pytest import approx

from svmviz.cli import main
from svmviz.formats import lesson_file
from svmviz.scene.styles import STYLES

ROOT = Path(__file__).parents[1]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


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
                f"render blobs --points 12 --kernel rbf --view {view} --size 480x360 -o f.{suffix}"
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


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_the_manuals_examples_run_and_its_links_lead_somewhere(run, page):
    text = page.read_text(encoding="utf-8")
    for language, code in re.findall(r"(?s)```(\w+)\n(.*?)```", text):
        if language == "python":
            exec(code, {})
        elif language == "toml":
            Path("lesson.toml").write_text(code, encoding="utf-8")
            assert lesson_file.load(Path("lesson.toml")).steps
        elif language == "sh":
            assert all(run(line)[0] == 0 for line in re.findall(r"(?m)^svmviz (.*)", code))
    assert text.startswith("# ")
    assert [
        link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()
    ] == []
