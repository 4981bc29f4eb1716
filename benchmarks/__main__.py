"""`python -m benchmarks [PART ...]`. Each part runs in a process of its own, one at a time."""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

PARTS = (
    "frames",
    "views",
    "typed_kernels",
    "stalls",
    "stop",
    "launch",
    "fits",
    "shapes",
    "corners",
    "slices",
    "tuning",
    "resampling",
    "predicting",
    "estimator_predictions",
    "tables",
    "files",
    "commands",
    "memory",
)


def _module_of(part: str) -> str:
    opens_window = (Path(__file__).parent / "window" / f"{part}.py").exists()
    return f"benchmarks.window.{part}" if opens_window else f"benchmarks.{part}"


if __name__ == "__main__":
    print(f"{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores")
    for part in sys.argv[1:] or PARTS:
        if part not in PARTS:
            sys.exit(f"The parts are: {', '.join(PARTS)}")
        with tempfile.TemporaryDirectory() as home:
            subprocess.run(
                [sys.executable, "-m", _module_of(part)],
                check=True,
                env=os.environ | {"SVMVIZ_HOME": home},
            )
