"""Bundles, tries and packs the app, with the packages of the Python that runs this."""

import platform
import shutil
import sys
import tarfile
from pathlib import Path
from typing import Final

import PyInstaller.__main__
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from scripts.app import trial
from scripts.app.notices import LicenceError
from scripts.app.places import DIST, FOLDER, ICON, LICENCES, PACKAGE, RECIPE, WORK
from svmviz import __version__

_DRAWING = PACKAGE / "gui" / "common" / "icons" / "app.svg"
_ICON_PIXELS = 1024  # The largest that macOS shows. PyInstaller makes the smaller sizes.
_XZ_EFFORT: Final = 1  # Out of 9. More would shrink the archive further, but takes minutes.
_PROGRAMS = {"win32": "svmviz.exe", "darwin": "svmviz.app/Contents/MacOS/svmviz"}
_SYSTEM_NAMES = {"win32": "windows", "darwin": "macos"}


def _draw_icon() -> None:
    image = QImage(_ICON_PIXELS, _ICON_PIXELS, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(_DRAWING)).render(painter)
    ICON.parent.mkdir(parents=True, exist_ok=True)
    image.save(str(ICON))


def _bundle() -> None:
    places = ["--workpath", str(WORK), "--distpath", str(FOLDER.parent)]
    PyInstaller.__main__.run([str(RECIPE / "svmviz.spec"), "--noconfirm", *places])
    if sys.platform == "darwin":  # svmviz.app has its own copy of all that is in the folder.
        shutil.rmtree(FOLDER)
        FOLDER.mkdir()
        shutil.move(FOLDER.with_suffix(".app"), FOLDER)
    if sys.platform == "linux":
        shutil.copy(RECIPE / "add-to-menu.sh", FOLDER)
        shutil.copy(_DRAWING, FOLDER / "svmviz.svg")
    shutil.copytree(LICENCES, FOLDER / "licences")


def _pack() -> Path:
    system = _SYSTEM_NAMES.get(sys.platform, sys.platform)
    name = f"svmviz-{__version__}-{system}-{platform.machine().lower()}"
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(DIST / name), "zip", FOLDER.parent, FOLDER.name))
    archive = DIST / f"{name}.tar.xz"  # tar keeps symbolic links, which zip would not.
    with tarfile.open(archive, "w:xz", preset=_XZ_EFFORT) as packed:
        packed.add(FOLDER, FOLDER.name)
    return archive


def main() -> None:
    _draw_icon()
    try:
        _bundle()
        trial.run(FOLDER / _PROGRAMS.get(sys.platform, "svmviz"))
    except (LicenceError, trial.TrialError) as error:
        raise SystemExit(f"The app was not packed. {error}") from error
    print("Packing", flush=True)
    archive = _pack()
    print(f"The app is {FOLDER}")
    print(f"To pass it on, use {archive} ({archive.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
