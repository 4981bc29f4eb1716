"""`python -m scripts.app` builds the app for this system. It needs only Python itself."""

import subprocess
import sys
import venv
from pathlib import Path

from scripts.app.places import ROOT, WORK

# PyInstaller bundles whatever a library might import, so it gets an environment with no extras.
ENVIRONMENT = WORK / "environment"


def _python_of(environment: Path) -> Path:
    if sys.platform == "win32":
        return environment / "Scripts" / "python.exe"
    return environment / "bin" / "python"


def main() -> int:
    python = _python_of(ENVIRONMENT)
    print(f"Installing svmviz's packages and PyInstaller into {ENVIRONMENT}", flush=True)
    if not python.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    steps = (["pip", "install", "--quiet", "--editable", ".[app]"], ["scripts.app.build"])
    for step in steps:
        status = subprocess.run([python, "-m", *step], cwd=ROOT).returncode
        if status:
            return status
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
