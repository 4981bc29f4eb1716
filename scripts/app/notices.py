"""Gathers the licence of everything in the app, and refuses what may not be in it."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from scripts.app.contents import Entry, is_from_linux
from scripts.app.places import RECIPE

_LICENCE_FILE = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)
_GPL_LIBRARY = re.compile(r"(lib)?(readline|history|gdbm)\b.*\.(so|dylib|dll|pyd)")
_LONGEST_LICENCE_NAME = 80  # Some packages put the whole text where the name belongs.

# PyInstaller is under the GPL, but it gives other terms for the parts of it that go into an app.
_BUNDLED_PARTS = {
    "pyinstaller": "GPL-2.0-or-later WITH Bootloader-exception, and Apache-2.0",
    "pyinstaller-hooks-contrib": "Apache-2.0",
}

# Texts that a package's wheel leaves out. They are in the folder `licences` beside this file.
_QT_TEXTS = ["LGPL-3.0.txt", "GPL-3.0.txt"]  # The LGPL is written as additions to the GPL.
_MISSING_TEXTS = {
    "pyside6-essentials": [*_QT_TEXTS, "ICU.txt"],
    "shiboken6": _QT_TEXTS,
    "latex2mathml": ["latex2mathml.txt"],
    "ziafont": ["DejaVu-fonts.txt"],
    "ziamath": ["STIX-fonts.txt"],
}


class LicenceError(Exception):
    """The app could not be passed on as it is."""


def _name(package: metadata.Distribution) -> str:
    return re.sub(r"[-_.]+", "-", package.name).lower()


def _packages_of(sources: set[Path]) -> list[metadata.Distribution]:
    return [
        package
        for package in metadata.distributions()
        if _name(package) != "svmviz"
        and any(Path(str(file.locate())) in sources for file in package.files or [])
    ]


def licence_name(package: metadata.Distribution) -> str:
    fields = package.metadata
    stated = fields.get("License-Expression") or fields.get("License") or ""
    if 0 < len(stated) <= _LONGEST_LICENCE_NAME:
        return stated.strip()
    classifiers = fields.get_all("Classifier") or []
    names = [line.split(" :: ")[-1] for line in classifiers if line.startswith("License")]
    return ", ".join(names) or "see its folder"


def is_gpl_only(licence: str) -> bool:
    return all(re.search(r"\bA?GPL", choice) for choice in licence.split(" OR "))


def _copy(text: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(text, target)


def add_package(package: metadata.Distribution, folder: Path) -> str:
    """Copy a Python package's licences, and return its line of the list."""
    name = _name(package)
    licence = _BUNDLED_PARTS.get(name) or licence_name(package)
    if is_gpl_only(licence) and name not in _BUNDLED_PARTS:
        raise LicenceError(f"{name} is under the GPL ({licence}). Exclude it in contents.py.")
    for file in package.files or []:
        is_code = file.suffix in (".py", ".pyc")
        if _LICENCE_FILE.search(str(file)) and not is_code and ".." not in file.parts:
            # The folders are kept, as a package may hold many files named LICENSE.
            inner = [part for part in file.parts[1:] if part != "licenses"] or [file.name]
            _copy(Path(str(file.locate())), folder.joinpath(name, *inner))
    for text in _MISSING_TEXTS.get(name, []):
        _copy(RECIPE / "licences" / text, folder / name / text)
    if not (folder / name).exists():
        raise LicenceError(f"{name} comes with no licence text. Add one in notices.py.")
    return f"{name} {package.version}: {licence}"


def _add_python(folder: Path) -> str:
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = [text for home in homes for text in sorted(home.glob("LICENSE*.txt"))]
    if not texts:
        raise LicenceError(f"Python's LICENSE.txt is not in {sys.base_prefix}.")
    for text in texts:
        _copy(text, folder / "python" / text.name)
    return f"python {sys.version.split()[0]}: PSF-2.0"


def _add_linux_library(library: Path, folder: Path) -> str:
    if not shutil.which("dpkg-query"):
        raise LicenceError(f"Build on Debian or Ubuntu, which have the licence of {library.name}.")
    search = ["dpkg-query", "--search", f"*/{library.resolve().name}"]
    package = subprocess.check_output(search, text=True).partition(":")[0]
    _copy(Path("/usr/share/doc", package, "copyright"), folder / package / "copyright.txt")
    return f"{package}: see its folder"


def gather(entries: list[Entry], folder: Path) -> None:
    """Fill `folder` with a subfolder for each bundled package, and a list of them all."""
    for place, _, _ in entries:
        if _GPL_LIBRARY.match(Path(place).name):
            raise LicenceError(f"{place} is under the GPL. Exclude its user in contents.py.")
    shutil.rmtree(folder, ignore_errors=True)
    sources = {Path(source) for _, source, _ in entries if source}
    lines = {_add_python(folder)}
    lines |= {add_package(package, folder) for package in _packages_of(sources)}
    lines |= {_add_linux_library(file, folder) for file in sources if is_from_linux(str(file))}
    preface = (RECIPE / "licences" / "preface.txt").read_text(encoding="utf-8")
    listing = "".join(f"{line}\n" for line in sorted(lines))
    (folder / "README.txt").write_text(f"{preface}\n{listing}", encoding="utf-8")
