"""The rules that decide what goes into the app. Building it takes too long for a test."""

import os
import shutil
import subprocess
import sys
from configparser import ConfigParser
from importlib import metadata

import pytest

from scripts.app import contents, notices
from scripts.app.places import RECIPE
from svmviz.scene.lessons.lesson import BUILT_IN
from svmviz.scene.view_state import TABS

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It concerns only Linux.")


def is_kept(place, source="site-packages"):
    return contents.is_needed((place, source, "BINARY"))


def test_modules_imported_by_name_and_lessons_are_bundled():
    modules = set(contents.own_modules())
    assert {f"svmviz.gui.tabs.{tab.module}" for tab in TABS.values()} <= modules
    assert "svmviz.svm.kernels.laplacian" in modules
    assert set(map(str, BUILT_IN)) <= {file for file, _ in contents.own_data()}


@pytest.mark.parametrize(
    "pattern",
    [
        "PySide6/Qt/lib/libQt6{}.so.6",
        "PySide6/Qt6{}.dll",
        "PySide6/Qt/lib/Qt{0}.framework/Versions/A/Qt{0}",
        "libQt6{}.so.6",  # PyInstaller's links to them, on Linux and macOS
        "Qt{}",
    ],
)
def test_only_the_listed_parts_of_qt_are_kept_on_each_system(pattern):
    assert is_kept(pattern.format("Widgets"))
    assert not is_kept(pattern.format("VirtualKeyboard"))  # It is under the GPL alone.


def test_only_the_listed_plugins_are_kept():
    assert is_kept("PySide6/plugins/platforms/qwindows.dll")
    assert is_kept("PySide6/Qt/plugins/platforms/libqcocoa.dylib")
    assert not is_kept("PySide6/Qt/plugins/platforms/libqvnc.so")


@on_linux
def test_a_system_library_is_bundled_only_if_a_desktop_may_lack_it():
    assert is_kept("libxcb-cursor.so.0", "/lib/x86_64-linux-gnu/libxcb-cursor.so.0")
    assert not is_kept("libstdc++.so.6", "/lib/x86_64-linux-gnu/libstdc++.so.6")


def test_readline_stops_the_build(tmp_path):
    with pytest.raises(notices.LicenceError, match="GPL"):
        notices.gather([("libreadline.so.8", "libreadline.so.8", "BINARY")], tmp_path)


def package_under(licence, folder):
    (folder / "METADATA").write_text(f"Name: extra\nVersion: 1\nLicense-Expression: {licence}\n")
    return metadata.Distribution.at(folder)


@pytest.mark.parametrize(
    ("licence", "reason"),
    [("GPL-3.0-only", "under the GPL"), ("LGPL-3.0-only OR GPL-3.0-only", "no licence text")],
)
def test_a_package_under_the_gpl_or_with_no_text_stops_the_build(licence, reason, tmp_path):
    with pytest.raises(notices.LicenceError, match=reason):
        notices.add_package(package_under(licence, tmp_path), tmp_path / "licences")


def test_a_bundled_file_brings_its_packages_licence(tmp_path):
    import ziamath

    notices.gather([("ziamath", ziamath.__file__, "PYMODULE")], tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"README.txt", "python", "ziamath"}
    assert "Permission is hereby granted" in (tmp_path / "ziamath" / "LICENSE.txt").read_text()
    assert (tmp_path / "ziamath" / "STIX-fonts.txt").exists()


@on_linux
def test_the_menu_entry_names_the_program_wherever_it_is_and_can_be_removed(tmp_path):
    folder, data = tmp_path / "my $apps", tmp_path / "data"
    folder.mkdir()
    (folder / "svmviz.svg").touch()
    script = shutil.copy(RECIPE / "add-to-menu.sh", folder)
    environment = {**os.environ, "XDG_DATA_HOME": str(data)}

    subprocess.run([script], env=environment, check=True)
    entry = ConfigParser(interpolation=None)
    entry.read(data / "applications" / "svmviz.desktop")
    assert entry["Desktop Entry"]["Exec"] == rf'"{tmp_path}/my \\$apps/svmviz" %f'
    assert "*.svmviz" in (data / "mime" / "packages" / "svmviz.xml").read_text()

    subprocess.run([script, "--remove"], env=environment, check=True)
    assert not list(data.rglob("svmviz.*"))
