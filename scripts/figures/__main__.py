"""`python -m scripts.figures [NAME ...]` draws the named pictures, or all of them."""

import os
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"


def main(names: list[str]) -> None:
    from scripts.figures import front_page, screenshots
    from svmviz.gui.launch import start_qt

    drawings = front_page.DRAWINGS | screenshots.DRAWINGS
    files = {Path(file).stem: file for file in drawings}
    unknown = [name for name in names if name not in files]
    if unknown:
        sys.exit(f"There is no picture {unknown[0]}. There are: {', '.join(files)}.")
    start_qt("offscreen")
    for name in names or files:
        file = files[name]
        size = (FOLDER / file).write_bytes(drawings[file]())
        print(f"{file}: {size / 1000:.0f} kB", flush=True)


if __name__ == "__main__":
    # A state folder of its own keeps your preferences and recovered work out of the pictures.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["SVMVIZ_HOME"] = home
        main(sys.argv[1:])
