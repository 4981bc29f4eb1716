"""The README and the manual: their examples run, and their links and pictures lead somewhere."""

import inspect
import json
import re
import textwrap
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from scripts.figures import front_page, screenshots
from svmviz.formats import lesson_file
from svmviz.scene.view_state import OVERLAYS, TABS
from svmviz.svm import plain_smo

ROOT = Path(__file__).parents[1]
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


def tokens_of(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def targets_of(page):
    """Those of its links and its pictures."""
    parts = [part for token in tokens_of(page) for part in token.children or []]
    links = [part.attrs["href"] for part in parts if part.type == "link_open"]
    pictures = [part.attrs["src"] for part in parts if part.type == "image"]
    return [unquote(target) for target in links + pictures if "://" not in target]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = [
        following.content
        for token, following in pairwise(tokens_of(page))
        if token.type == "heading_open"
    ]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands_in(script):
    """The arguments of each call of svmviz. A loop on one line is unrolled."""
    for line in script.splitlines():
        loop = re.fullmatch(r"for (\w+) in (.*); do svmviz (.*); done", line)
        if loop:
            name, values, arguments = loop.groups()
            yield from (arguments.replace(f"${name}", value) for value in values.split())
        elif line.startswith("svmviz "):
            yield line.removeprefix("svmviz ")


def run_examples(run, page):
    variables = {}  # A reader runs a page's examples in one session, from the top.
    for block in tokens_of(page):
        if block.type != "fence":
            continue
        language, _, file_name = block.info.partition(" ")
        code = block.content
        if file_name:
            Path(file_name).write_text(code, encoding="utf-8")
        elif language == "python":
            # A few lines that are quoted from the plain solver cannot run alone.
            if textwrap.indent(code, " " * 8) not in inspect.getsource(plain_smo):
                exec(code, variables)
        elif language == "toml":
            Path("lesson.toml").write_text(code, encoding="utf-8")
            assert lesson_file.load(Path("lesson.toml")).steps
        elif language == "sh":
            for command in commands_in(code):
                status, _, error = run(command)
                assert status == 0, f"{command}: {error}"


@each_page
def test_the_examples_run(run, page):
    run_examples(run, page)


@each_page
def test_links_anchors_and_pictures_lead_somewhere(page):
    assert text_of(page).startswith("# ")
    for target in targets_of(page):
        file, _, anchor = target.partition("#")
        path = page.parent / file if file else page
        assert path.exists(), target
        assert not anchor or anchor in anchors_of(path), target


def test_the_readme_lists_every_page():
    assert set(PAGES) - {ROOT / target for target in targets_of(README)} == {README}


def test_the_pictures_that_are_drawn_kept_and_shown_are_the_same():
    drawn = set(front_page.DRAWINGS | screenshots.DRAWINGS)
    targets = [Path(target) for page in PAGES for target in targets_of(page)]
    assert {target.name for target in targets if target.parent.name == "pictures"} == drawn
    assert {path.name for path in (DOCS / "pictures").iterdir()} == drawn


def test_the_pictures_are_small():
    for path in (DOCS / "pictures").iterdir():
        assert path.stat().st_size < (1_500_000 if path.suffix == ".gif" else 150_000), path.name


@pytest.mark.parametrize(("page", "names"), [("overlays.md", OVERLAYS), ("lessons.md", TABS)])
def test_every_overlay_and_tab_is_listed_by_its_name(page, names):
    assert [name for name in names if f"`{name}`" not in text_of(DOCS / page)] == []


def test_the_students_exercise_has_the_answer_that_the_page_states(run):
    run_examples(run, DOCS / "students.md")
    report = json.loads(run("fit exercise.csv --kernel linear -C inf --json")[1])
    assert (report["w"], report["intercept"]) == (pytest.approx([-2, 2]), pytest.approx(1))
    assert "w = (−2, 2) and b = 1" in text_of(DOCS / "students.md")


def test_the_first_generated_problem_has_the_answer_that_the_students_page_states(run):
    assert run("exercise --kind hard --count 1 -o sheet")[0] == 0
    report = json.loads(run("fit sheet/1.svmviz --json")[1])
    assert (report["w"], report["intercept"]) == (pytest.approx([0.5, 0.5]), pytest.approx(-0.5))
    assert "w = `1/2, 1/2` and b = `-1/2` | Optimal" in text_of(DOCS / "students.md")
