"""Where the package's C++ and data are, in a checkout or after `pip install`."""

from __future__ import annotations

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

PREFIX = _PACKAGE if (_PACKAGE / "include").is_dir() else _PACKAGE.parents[1]
INCLUDE = PREFIX / "include"
OPTIONS = PREFIX / "options"
SAMPLE = PREFIX / "share" / "lundframe" / "sample.root"
SOURCES = PREFIX / "src"


def is_shipped(path: Path) -> bool:
    """Whether a file is one of lundframe's own models or samples."""
    return path.resolve().parent == SAMPLE.resolve().parent


def library(name: str) -> Path | None:
    """The built library of that name, if there is one. LUNDFRAME_LIBRARIES names another folder, or "none"."""
    return next(Path(os.environ.get("LUNDFRAME_LIBRARIES") or PREFIX / "lib").glob(f"lib{name}.*"), None)
