"""What goes into the app, and what stays out."""

import py_compile
import re
import sys
from importlib.util import cache_from_source
from pathlib import Path, PurePath

from scripts.app.places import PACKAGE, ROOT, WORK

# PyInstaller's record of a file: its place in the app, where it comes from, and its kind.
Entry = tuple[str, str, str]

# Libraries import these only if they are there, or for features that svmviz does not use.
EXCLUDED_MODULES = [
    # These link to libraries under the GPL.
    *("readline", "_gdbm", "_dbm"),
    # svmviz uses no network, database or terminal screen. hashlib and uuid work without these.
    *("ssl", "_ssl", "_hashlib", "_uuid", "sqlite3", "curses", "_curses", "tkinter"),
    # Tools for building and testing.
    *("setuptools", "pkg_resources", "_distutils_hack", "distutils", "pip", "pydoc_data"),
    *("numpy.distutils", "numba.pycc", "numba.tests", "numba.testing", "pyqtgraph.examples"),
    # numba's thread pools. svmviz starts its own threads.
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),
    # Pillow only writes GIFs here.
    *("PIL._avif", "PIL._webp", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"),
    *("PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools", "pyqtgraph.opengl"),
    # It serves callers in Python, and the app has none.
    "svmviz.notebook",
    # PyInstaller would add this itself, take the list for changed, and never reuse its analysis.
    "__main__",
]

# Qt's parts are listed by what stays, because some of the others are under the GPL alone.
# pyqtgraph imports the two for OpenGL, though nothing draws with them.
_QT_MODULES = {
    *("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets"),
    *("DBus", "XcbQpa", "WaylandClient", "WlShellIntegration"),
}
_QT_PLUGINS = {
    *("qwindows", "qcocoa", "qxcb", "qoffscreen"),
    *("qwayland", "qwayland-generic", "xdg-shell", "adwaita", "bradient"),
    *("qsvg", "qsvgicon"),
    # Linux's own file dialogs, and its ways to type accents and other scripts.
    *("qgtk3", "qxdgdesktopportal"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
}
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw\.dll|sklearn/datasets/(images|tests)/"
    r"|\.(pyx|pxd|pxi|tp|c|cpp|h|lib|a)$"
)

# A Linux desktop may lack these. It has the rest, such as X11, GTK and fontconfig, and those
# must be its own to suit its drivers, themes and fonts.
_LINUX_LIBRARIES = re.compile(
    r"lib(python3[\d.]*|ffi|bz2|lzma|mpdec"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so"
)


def own_modules() -> list[str]:
    """All of them, since kernels and tabs are imported by name, which PyInstaller cannot see."""
    files = sorted(PACKAGE.rglob("*.py"))
    names = [".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files]
    return [
        name.removesuffix(".__init__")
        for name in names
        if not name.startswith(("svmviz.notebook", "svmviz.__main__"))
    ]


def own_data() -> list[tuple[str, str]]:
    """Lessons, icons and the like, each with its folder in the app."""
    return [
        (str(file), str(file.parent.relative_to(ROOT)))
        for file in sorted(PACKAGE.rglob("*"))
        if file.is_file() and file.suffix not in (".py", ".pyc")
    ]


def own_bytecode(entries: list[Entry]) -> list[Entry]:
    """A bundle never writes bytecode, so without this it would parse our source at each start."""
    compiled = []
    for place, source, _ in entries:
        if PurePath(place).parts[0] == "svmviz" and place.endswith(".py"):
            bytecode = cache_from_source(place)
            file = str(WORK / "bytecode" / bytecode)
            # Unpacking may change the times of the files, so a hash ties it to its source.
            by_hash = py_compile.PycInvalidationMode.CHECKED_HASH
            py_compile.compile(source, file, place, doraise=True, invalidation_mode=by_hash)
            compiled.append((bytecode, file, "DATA"))
    return compiled


def is_from_linux(source: str) -> bool:
    """Whether a library belongs to the system, and not to Python or one of its packages."""
    system_folders = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")
    return (
        sys.platform == "linux" and source.startswith(system_folders) and "/python3" not in source
    )


def _is_unused(path: PurePath) -> bool:
    text = path.as_posix()
    if "PySide6" in path.parts and "plugins" in path.parts:
        return path.stem.removeprefix("lib") not in _QT_PLUGINS
    qt_modules = re.findall(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)", text)
    if not path.parts[0].startswith("pyqtgraph") and not _QT_MODULES.issuperset(qt_modules):
        return True
    return bool(_UNUSED_FILES.search(text))


def is_needed(entry: Entry) -> bool:
    place, source, _ = entry
    if is_from_linux(source):
        return bool(_LINUX_LIBRARIES.match(Path(place).name))
    return not _is_unused(PurePath(place))
