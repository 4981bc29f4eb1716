"""Where the build reads and writes."""

import sys
from pathlib import Path

RECIPE = Path(__file__).parent
ROOT = RECIPE.parents[1]
PACKAGE = ROOT / "svmviz"
WORK = ROOT / "build" / "app" / sys.platform
ICON = WORK / "svmviz.png"
LICENCES = WORK / "licences"
DIST = ROOT / "dist"
FOLDER = DIST / sys.platform / "svmviz"
