"""Where the package's C++ and data are, in a checkout or after `pip install`."""

from __future__ import annotations

import json
import os
import sys
from importlib.util import find_spec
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


def libraries() -> Path:
    """The folder of the built libraries. LUNDFRAME_LIBRARIES names another one, or "none"."""
    return Path(os.environ.get("LUNDFRAME_LIBRARIES") or PREFIX / "lib")


def forbids_libraries() -> bool:
    """Whether the user wants the interpreter to compile everything."""
    return os.environ.get("LUNDFRAME_LIBRARIES") == "none"


def cache() -> Path:
    """The user's folder for what is built once. scripts/environment.py asks too, in Python 3.9 or later."""
    named = os.environ.get("LUNDFRAME_CACHE")
    return Path(named or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lundframe")).absolute()


def library(name: str) -> Path | None:
    """The built library of that name, if there is one."""
    return next(libraries().glob(f"lib{name}.*"), None)


def recipe(part: str, key: str) -> list[str]:
    """The "folders" of sources or the compiler's "flags", for the library of the "kernels" or of the "framework"."""
    return str(json.loads((SOURCES / "libraries.json").read_bytes())[part][key]).split()


def tell_cpp() -> None:
    """Leaves in the environment where the shipped models and ONNX Runtime's library are.

    That library is looked for under CMAKE_PREFIX_PATH, which an LCG view sets, beside Python, and in PyPI's package.
    """
    os.environ["LUNDFRAME_PREFIX"] = str(PREFIX)
    prefixes = [*filter(None, os.environ.get("CMAKE_PREFIX_PATH", "").split(os.pathsep)), sys.prefix]
    folders = [Path(prefix, name) for prefix in prefixes for name in ("lib", "lib64")]
    folders += (
        [Path(package.origin).with_name("capi")] if (package := find_spec("onnxruntime")) and package.origin else []
    )
    found = next((path for folder in folders for path in sorted(folder.glob("libonnxruntime.*"))), None)
    if found and not os.path.isfile(os.environ.get("LUNDFRAME_ONNXRUNTIME", "")):  # a node may inherit another's
        os.environ["LUNDFRAME_ONNXRUNTIME"] = str(found)
