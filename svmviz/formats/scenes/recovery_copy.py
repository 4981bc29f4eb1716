"""A recovery copy: a scene file, and two side files about the file that the work belongs to.

`NAME.home` holds that file's path, and `NAME.digest` the digest of what it held. The scene opens
without either. With no path Save asks for a name, and with no digest it asks before it overwrites.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.disk import is_scene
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


def write(path: Path, copy: RecoveryCopy) -> None:
    from svmviz.formats.scenes import scene_file

    side_files = {
        path.with_suffix(".home"): os.fsencode(copy.home or ""),
        path.with_suffix(".digest"): (copy.saved.digest or "").encode(),
    }
    outdated = [side for side, content in side_files.items() if _read_side_file(side) != content]
    # These go first and return last, so that a crash cannot pair a scene with another's file.
    for side in outdated:
        with suppress(OSError):
            side.unlink()
    scene_file.save(path, copy.saved)
    for side in outdated:
        disk.write_bytes(side, side_files[side])


def read(path: Path) -> RecoveryCopy:
    from svmviz.formats.scenes import scene_file

    digest = _read_side_file(path.with_suffix(".digest")).decode(errors="replace")
    saved = replace(scene_file.load(path), digest=digest or None)
    try:
        home = Path(os.fsdecode(_read_side_file(path.with_suffix(".home"))))
    except UnicodeDecodeError:  # On Windows, not all bytes make a name.
        return RecoveryCopy(saved, None)
    is_whole = home.is_absolute() and is_scene(home)
    return RecoveryCopy(saved, home if is_whole else None)
