"""Turns the paths, globs, URLs and list files that users type into a list of input files."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lundframe.errors import ConfigurationError, InputError

_LIST_SUFFIXES = (".txt", ".list", ".lst", ".csv", ".dat")
_LIST_SIZE_LIMIT = 50_000_000
#: This matches the first bytes of a HepMC file.
HEPMC_START = rb"\s*HepMC::"


def is_url(name: str) -> bool:
    return re.match(r"\w+://", name) is not None


def resolve(names: Iterable[str | os.PathLike[str]]) -> list[str]:
    """Absolute paths and URLs, in the order given; the matches of a glob are sorted."""
    files: dict[object, str] = {}
    for name in names:
        if not os.fspath(name).strip(", "):
            raise InputError("an input has an empty name")
        for path in _expand(os.fspath(name), [Path()], ()):
            if (key := _identity(path)) in files:
                also = "" if files[key] == path else f", also as {files[key]}"
                raise ConfigurationError(f"the input {path} is listed twice{also}")
            files[key] = path
    return list(files.values())


def _identity(path: str) -> object:
    if is_url(path):
        url = urlsplit(path)
        query = "" if url.path.endswith(".root") else url.query  # which names the file in /download?file=2
        return url.netloc.lower(), os.path.normpath("/" + url.path.lstrip("/")), query
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _expand(text: str, folders: list[Path], lists: tuple[Path, ...]) -> Iterator[str]:
    """`text` is one name or pattern, or several between commas. A relative one is looked for in each of `folders`."""
    found = [] if is_url(text) else _matches(text, folders)
    whole = _unquoted(text.strip(", \t"))
    parts = [whole] if _matches(whole, folders) else [part for part in map(_unquoted, text.split(",")) if part]
    if not found and parts != [text]:
        for part in parts:
            yield from _expand(part, folders, lists)
    elif text.startswith("file:"):
        yield from _expand(unquote(urlsplit(text).path), folders, lists)
    elif is_url(text):
        yield text
    elif not found:
        source = f" (listed in {lists[-1]})" if lists else ""
        problem = "matches no file" if re.search(r"[*?[]", text) else "does not exist"
        raise InputError(f"the input {text}{source} {problem}")
    for path in found:
        if path.is_dir():
            raise InputError(f"the input {path} is a folder; for the files in it, write '{path}/*.root'")
        yield from _listed(path, lists) if _is_list(path) else [str(path)]


def _is_list(path: Path) -> bool:
    """Generators also write their events to files with the suffixes of lists."""
    if path.suffix.lower() not in _LIST_SUFFIXES:
        return False
    if path.is_file():  # a pipe can be read only once
        with suppress(OSError), path.open("rb") as file:
            return not re.match(HEPMC_START, file.read(100))
    return True


def _matches(text: str, folders: list[Path]) -> list[Path]:
    if not text:
        return []
    expanded = os.path.expandvars(os.path.expanduser(text))
    for folder in folders:
        literal = [name for name in (text, expanded) if os.path.exists(folder / name)][:1]
        if names := literal or sorted(glob.glob(expanded, root_dir=folder, recursive=True)):
            return [(folder / name).absolute() for name in names]
    return []


def _unquoted(text: str) -> str:
    return text.strip().strip("'\"").strip()


def _listed(path: Path, lists: tuple[Path, ...]) -> list[str]:
    if any(path.samefile(outer) for outer in lists):
        raise ConfigurationError(f"the list {path} includes itself")
    if path.stat().st_size > _LIST_SIZE_LIMIT:
        raise InputError(f"the list {path} is larger than {_LIST_SIZE_LIMIT // 1_000_000} MB")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"the list {path} cannot be read as UTF-8 text: {error}") from None
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in text.splitlines())
    files = [file for line in lines if line for file in _expand(line, [path.parent, Path()], (*lists, path))]
    if not files:
        raise InputError(f"the list {path} names no files")
    return files
