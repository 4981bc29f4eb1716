"""A recovery copy: a scene or a lesson, and two side files about the file that it belongs to.

`NAME.home` holds that file's path, and `NAME.digest` the digest of what it held. The copy opens
without either. With no path Save asks for a name, and with no digest it asks before it overwrites.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.scene.scene import Saved


@dataclass(frozen=True, eq=False)
class RecoveryCopy:
    saved: Saved  # with the digest of `home`
    home: Path | None  # the file that the work belongs to

    @property
    def _overlays(self) -> frozenset[str]:
        return self.saved.view.overlays if self.saved.view else frozenset()

    def same_as(self, other: "RecoveryCopy") -> bool:
        """A pan or a zoom is not worth a new copy, but hiding the answer is."""
        return (
            self.saved.scene == other.saved.scene
            and self.saved.digest == other.saved.digest
            and self._overlays == other._overlays
            and self.home == other.home
        )


def _read_side_file(path: Path) -> bytes:
    """Its content, or nothing if it is missing or has been zeroed, as a power cut may leave it."""
    try:
        content = disk.read_bytes(path)
    except InputError:
        return b""
    return b"" if b"\0" in content else content


def write_with_side_files(
    path: Path, save: Callable[[], object], home: Path | None, digest: str | None
) -> None:
    side_files = {
        path.with_suffix(".home"): os.fsencode(home or ""),
        path.with_suffix(".digest"): (digest or "").encode(),
    }
    outdated = [side for side, content in side_files.items() if _read_side_file(side) != content]
    # These go first and return last, so that a crash cannot pair a scene with another's file.
    for side in outdated:
        with suppress(OSError):
            side.unlink()
    save()
    for side in outdated:
        disk.write_bytes(side, side_files[side])


def read_digest(path: Path) -> str | None:
    return _read_side_file(path.with_suffix(".digest")).decode(errors="replace") or None


def read_home(path: Path) -> Path | None:
    try:
        home = Path(os.fsdecode(_read_side_file(path.with_suffix(".home"))))
    except UnicodeDecodeError:  # On Windows, not all bytes make a name.
        return None
    is_whole = home.is_absolute() and home.suffix.lower() == path.suffix
    return home if is_whole else None


def write(path: Path, copy: RecoveryCopy) -> None:
    from svmviz.formats.scenes import scene_file

    write_with_side_files(
        path, partial(scene_file.save, path, copy.saved), copy.home, copy.saved.digest
    )


def read(path: Path) -> RecoveryCopy:
    from svmviz.formats.scenes import scene_file

    return RecoveryCopy(replace(scene_file.load(path), digest=read_digest(path)), read_home(path))
