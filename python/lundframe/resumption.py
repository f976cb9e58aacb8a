"""Folders in which a long command keeps its finished steps, to go on from after an interruption."""

from __future__ import annotations

import json
from pathlib import Path

from lundframe.errors import ConfigurationError


def has_steps(folder: Path) -> bool:
    """A finished step is a file or folder with no suffix."""
    return any(not path.suffix for path in folder.glob("*"))


def claim(folder: Path, settings: object, foreign: str) -> Path:
    """Makes the folder, or takes it over unless it holds a finished step with other settings, or foreign files."""
    record, text = folder / "settings.json", json.dumps(settings)
    same = record.exists() and record.read_text() == text
    if not same and (has_steps(folder) if record.exists() else any(folder.glob("*"))):
        raise ConfigurationError(f"{folder} holds {foreign}: remove it, or choose another output")
    folder.mkdir(exist_ok=True)
    record.write_text(text)
    return folder
