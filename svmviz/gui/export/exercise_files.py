"""Writing the sheet, the key, and a scene for each problem. Any thread may run it."""

import re
from contextlib import suppress
from pathlib import Path

from svmviz.analysis.exercises.generate import generate
from svmviz.analysis.exercises.key import answer_key
from svmviz.analysis.exercises.kinds import KINDS, check_request
from svmviz.analysis.exercises.sheet import problem_title, question_sheet
from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.scenes import scene_file
from svmviz.gui.typesetting.pdf import as_pdf
from svmviz.svm import interrupts

SHEET, KEY, FIRST_SCENE = "sheet.pdf", "key.pdf", f"1{disk.SCENE_SUFFIX}"
# A numbered scene counts even if it would not be replaced, as it would pass for one of the set.
_EXERCISE_FILE = re.compile(r"sheet\.pdf|key\.pdf|[0-9]{1,2}\.svmviz", re.IGNORECASE)


def _check_folder(folder: Path) -> None:
    try:
        names = sorted(path.name for path in folder.iterdir())
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot use {folder} as a folder: {error.strerror}.") from error
    taken = next(filter(_EXERCISE_FILE.fullmatch, names), None)
    if taken:
        raise InputError(f"{folder} already holds {taken}. Choose another folder.")


def _contents(kind: str, seed: int, count: int) -> dict[str, bytes]:
    exercises = generate(kind, seed, count)
    footer = f"{KINDS[kind]}, version {seed}"
    files = {
        SHEET: as_pdf(question_sheet(kind, seed, exercises), f"Exercises: {KINDS[kind]}", footer),
        KEY: as_pdf(answer_key(kind, seed, exercises), f"Key: {KINDS[kind]}", f"Key. {footer}"),
    }
    for number, exercise in enumerate(exercises, start=1):
        saved = exercise.saved(problem_title(number))
        files[f"{number}{disk.SCENE_SUFFIX}"] = scene_file.encode(saved)
    return files


def _write_all_or_none(folder: Path, files: dict[str, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    written: list[Path] = []
    try:
        for name, data in files.items():
            disk.write_bytes(folder / name, data)
            written.append(folder / name)
    except BaseException:
        for path in written:  # Half a set would stand in the way of the next attempt.
            with suppress(OSError):
                path.unlink()
        raise


def write_exercises(kind: str, seed: int, count: int, folder: Path) -> list[str]:
    """Returns the files' names. No file is ever replaced."""
    check_request(kind, seed, count)
    _check_folder(folder)
    files = _contents(kind, seed, count)
    interrupts.check()
    _check_folder(folder)  # Typesetting takes seconds, in which another run may have come first.
    _write_all_or_none(folder, files)
    return list(files)
