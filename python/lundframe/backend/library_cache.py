"""Builds a library that the installation lacks for this ROOT, once for each user, and keeps it for later jobs."""

from __future__ import annotations

import ctypes
import fcntl
import hashlib
import os
import platform
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lundframe import installation
from lundframe.backend import temporary

#: These make an optimised shared library. A recipe's own flags come after them.
_FLAGS = ("-shared", "-fPIC", "-pthread", "-O3", "-DNDEBUG", "-fno-semantic-interposition", "-w")
#: GCC then frees its memory more often, since a batch job may have no more than 2 GB.
_FRUGAL = "--param=ggc-min-expand=25"


@dataclass(frozen=True)
class Recipe:
    name: str
    #: The sources in each of these lists are compiled as one unit.
    units: Sequence[Sequence[Path]]
    compiler: str
    flags: Sequence[str]
    #: These texts tell this build of ROOT from any other.
    root_build: Sequence[str]


def library(recipe: Recipe) -> Path | None:
    """The library, or None after a notice of why there is none. What it depends on must have been loaded."""
    try:
        path = _private_folder(_digest(recipe)) / f"lib{recipe.name}.so"
        if not path.exists():
            _build_once(recipe, path)
    except (OSError, RuntimeError) as error:  # the second is for a user without a home
        _tell(f"the interpreter compiles {recipe.name}, so this job is slow to start: {error}")
        return None
    return path


def _digest(recipe: Recipe) -> str:
    """It covers all that a library depends on, but no path of lundframe, which changes for each job of an archive."""
    texts = [recipe.name, *_FLAGS, *recipe.flags, *recipe.root_build, platform.machine(), *platform.libc_ver()]
    digest = hashlib.sha256(os.fsencode("\0".join(texts)))
    for folder in (installation.INCLUDE, installation.SOURCES):
        for path in sorted(path for path in folder.rglob("*") if path.suffix in (".h", ".cpp")):
            digest.update(os.fsencode(path.name) + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def _private_folder(digest: str) -> Path:
    """Jobs run what they find there, so nobody else may be able to put anything into it."""
    (folder := installation.cache() / f"built-{os.getuid()}-{digest}").mkdir(mode=0o700, parents=True, exist_ok=True)
    if (status := folder.lstat()).st_uid != os.getuid() or status.st_mode & 0o022:
        raise PermissionError(f"others can write to {folder}")
    return folder


def _build_once(recipe: Recipe, path: Path) -> None:
    """A job does not wait for another that is building, and a build that has failed is not tried again."""
    log = path.with_suffix(".log")
    with open(path.with_suffix(".lock"), "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OSError("another job is building it") from None
        if not (path.exists() or log.exists()) and (failure := _build(recipe, path)):
            log.write_bytes(failure)
    if not path.exists():
        raise OSError(f"building it has failed; see {log}, and remove that file to try again")


def _build(recipe: Recipe, path: Path) -> bytes | None:
    """Returns what went wrong. The library takes its name only once it has been seen to load."""
    _tell(f"building {recipe.name} in {path.parent}, only this once; it takes a minute or two")
    with temporary.folder(within=path.parent) as folder:
        units = [f"unit{number}.cpp" for number in range(len(recipe.units))]
        for unit, sources in zip(units, recipe.units, strict=True):
            names = (source.relative_to(installation.PREFIX) for source in sources)
            Path(folder, unit).write_text("".join(f"#include <{name}>\n" for name in names))
        includes = [f"-I{installation.PREFIX}", f"-I{installation.INCLUDE}"]
        command = [recipe.compiler, *_FLAGS, _FRUGAL, *recipe.flags, *includes, *units, "-o", path.name]
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode != 0:
            return done.stderr + f"\n{recipe.compiler} ended with status {done.returncode}\n".encode()
        try:
            ctypes.CDLL(built := os.path.join(folder, path.name))
        except OSError as error:
            return f"{error}\n".encode()
        with open(built, "rb") as file:
            os.fsync(file.fileno())
        os.replace(built, path)
    return None


def _tell(message: str) -> None:
    print(f"lundframe: {message}", file=sys.stderr, flush=True)
