"""Folders in which a long command keeps its finished steps, to go on from after an interruption."""

from __future__ import annotations

import json
import shutil
from contextlib import suppress
from pathlib import Path

from lundframe.errors import ConfigurationError

_FAILED = "failed.txt"


def _has_steps(folder: Path) -> bool:
    """A finished step is a file or folder with no suffix."""
    return any(not path.suffix for path in folder.glob("*"))


def claim(folder: Path, settings: object, other_content: str) -> Path:
    """Makes the folder, or goes on in it. It is refused if it holds other files, or steps with other settings.

    The error calls those `other_content`.
    """
    record, text = folder / "settings.json", json.dumps(settings)
    same = record.exists() and record.read_text() == text
    if not same and record.exists() and (folder / _FAILED).exists():
        shutil.rmtree(folder)
    if not same and (_has_steps(folder) if record.exists() else any(folder.glob("*"))):
        raise ConfigurationError(f"{folder} holds {other_content}: remove it, or choose another output")
    folder.mkdir(exist_ok=True)
    record.write_text(text)
    (folder / _FAILED).unlink(missing_ok=True)
    return folder


def give_up(folder: Path) -> None:
    """Marks the folder as failed. A run with the same settings then goes on from it, and any other starts afresh."""
    if _has_steps(folder):
        with suppress(OSError):  # the disk may be what has failed
            (folder / _FAILED).touch()
    else:
        shutil.rmtree(folder)
