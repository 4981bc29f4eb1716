"""Rules about the code's shape that import-linter cannot check."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "svmviz"


def test_only_the_view_of_the_steps_reads_a_solvers_state():
    readers = [
        path.name
        for path in PACKAGE.rglob("*.py")
        if PACKAGE / "svm" not in path.parents
        and re.search(r"(?<!dual)\.state\b(?!\()", path.read_text(encoding="utf-8"))
    ]
    assert readers == ["stepping.py"]


def test_every_source_file_that_the_manual_names_exists():
    files = [path.as_posix() for path in PACKAGE.rglob("*.py")]
    files += [path.as_posix() for path in (ROOT / "tests").rglob("*.py")]
    manual = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    named = set(re.findall(r"`([a-z_0-9/]+/[a-z_0-9]+\.py)`", manual))
    missing = {name for name in named if not any(file.endswith("/" + name) for file in files)}
    assert {Path(name).stem for name in missing} == {"cauchy", "nearest_mean"}  # The reader's own.
