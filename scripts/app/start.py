"""What the app's program runs. It undoes two side effects of bundling, and starts svmviz."""

import os
import sys
from pathlib import Path

from svmviz.cli import main


def _restore_library_paths() -> None:
    """A PDF viewer that we start must load the system's libraries, and not ours."""
    os.environ.pop("QT_PLUGIN_PATH", None)  # Our own Qt also has this from a built-in qt.conf.
    original = os.environ.pop("LD_LIBRARY_PATH_ORIG", None)
    if original is None:
        os.environ.pop("LD_LIBRARY_PATH", None)
    else:
        os.environ["LD_LIBRARY_PATH"] = original


def _share_compiled_code() -> None:
    """numba ties a bundle's cache to its program, so our two would discard each other's."""
    sys.executable = str(Path(sys.executable).with_name("svmviz.exe"))


if sys.platform == "linux":
    _restore_library_paths()
if sys.platform == "win32":
    _share_compiled_code()
raise SystemExit(main())
