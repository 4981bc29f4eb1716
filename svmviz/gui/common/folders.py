"""Where the window keeps its own files. SVMVIZ_HOME moves them all."""

import os
from pathlib import Path

from platformdirs import user_state_path
from PySide6.QtCore import QSettings


def state() -> Path:
    return Path(os.environ.get("SVMVIZ_HOME") or user_state_path("svmviz", appauthor=False))


def preferences() -> QSettings:
    return QSettings(str(state() / "preferences.ini"), QSettings.Format.IniFormat)
