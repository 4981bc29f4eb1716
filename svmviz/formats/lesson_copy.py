"""The recovery copy of a lesson in the making. It has the same side files as that of a scene."""

from functools import partial
from pathlib import Path

from svmviz.formats import disk
from svmviz.formats.scenes import recovery_copy
from svmviz.scene.lessons.lesson import FiledLesson

NAME = "0.toml"  # The copies of scenes are numbered from 1.


def write(path: Path, copy: FiledLesson) -> None:
    from svmviz.formats import lesson_writer

    save = partial(lesson_writer.save, path, copy.lesson)
    recovery_copy.write_with_side_files(path, save, copy.path, copy.digest)


def read(path: Path) -> FiledLesson:
    from svmviz.formats import lesson_file

    lesson = lesson_file.decode(disk.read_bytes(path), path.parent)
    return FiledLesson(lesson, recovery_copy.read_home(path), recovery_copy.read_digest(path))
