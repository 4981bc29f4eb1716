# PyInstaller's recipe for all three systems. build.py runs it, and PyInstaller supplies the
# names Analysis, PYZ, EXE, COLLECT and BUNDLE.
import sys

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from scripts.app import contents, notices
from scripts.app.places import ICON, LICENCES, RECIPE, ROOT
from svmviz import __version__

found = Analysis(
    [str(RECIPE / "start.py")],
    pathex=[str(ROOT)],
    hiddenimports=[
        *contents.own_modules(),
        "ziafont.fonts",
        "ziamath.fonts",
        "PySide6.QtOpenGL",  # pyqtgraph imports it by name.
    ],
    datas=[
        *contents.own_data(),
        *copy_metadata("latex2mathml"),  # It looks up its own version.
        *collect_data_files("latex2mathml"),
        *collect_data_files("ziafont"),
        *collect_data_files("ziamath"),
    ],
    excludes=contents.EXCLUDED_MODULES,
    # numba caches only functions whose source is a file, and an exported script quotes its kernel.
    module_collection_mode={"svmviz": "py"},
)
binaries = [entry for entry in found.binaries if contents.is_needed(entry)]
data = [entry for entry in found.datas if contents.is_needed(entry)]
notices.gather([*found.scripts, *found.pure, *binaries, *data], LICENCES)
data += contents.own_bytecode(data)
modules = PYZ(found.pure)


def program(name, console):
    icon = None if sys.platform == "linux" else str(ICON)  # There the desktop entry holds it.
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


programs = [program("svmviz", console=sys.platform != "darwin")]
if sys.platform == "win32":  # A program there either always has a console, or cannot print.
    programs.append(program("svmviz-window", console=False))
folder = COLLECT(*programs, binaries, data, name="svmviz")

if sys.platform == "darwin":
    scene_type = "org.svmviz.scene"
    BUNDLE(
        folder,
        name="svmviz.app",
        icon=str(ICON),
        bundle_identifier="org.svmviz.svmviz",
        version=__version__,
        info_plist={
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "svmviz scene",
                    "CFBundleTypeRole": "Editor",
                    "LSItemContentTypes": [scene_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": scene_type,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["svmviz"]},
                }
            ],
        },
    )
