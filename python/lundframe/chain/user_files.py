"""Copies of a user's headers and data files, for a process that cannot see the originals."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lundframe import installation

_INCLUDE = re.compile(rb'^((?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*)"([^"\n]+)"', re.MULTILINE)


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def code_digest(header: Path) -> str:
    """The same for a header and its copy."""
    return digest(_INCLUDE.sub(b"", header.read_bytes()))


@dataclass(frozen=True)
class File:
    #: A relative path.
    name: str
    content: bytes


@dataclass(frozen=True)
class Code:
    """A header, and then all that it includes by a path in quotes. Those paths are rewritten to lead to the copies."""

    files: tuple[File, ...]

    @classmethod
    def of_header(cls, header: Path) -> Code:
        return cls.of_text(header.read_bytes(), header)

    @classmethod
    def of_text(cls, text: bytes, place: Path) -> Code:
        """As if `text` were in a file at `place`."""
        files: dict[str, bytes] = {}

        def add(path: Path, content: bytes) -> str:
            def redirected(line: re.Match[bytes]) -> bytes:
                found = [(folder / os.fsdecode(line[2])).resolve() for folder in (path.parent, Path())]
                included = next(filter(Path.is_file, found), None)
                if included is None or included.is_relative_to(installation.INCLUDE):
                    return line[0]
                return b'%s"../%s"' % (line[1], os.fsencode(add(included, included.read_bytes())))

            name = f"{digest(os.fsencode(path), content)}/{path.name}"
            if name not in files:
                files[name] = b""  # headers may include each other
                files[name] = _INCLUDE.sub(redirected, content)
            return name

        add(place, text)
        return cls(tuple(File(name, content) for name, content in files.items()))

    def unpacked(self) -> Path:
        return _written(self.files, "code") / self.files[0].name


@dataclass(frozen=True)
class Data:
    """The files that an algorithm's properties name, by the properties' values."""

    files: Mapping[str, File]

    @classmethod
    def of(cls, paths: Mapping[str, Path]) -> Data:
        def copy(value: str, content: bytes) -> File:
            # Where it can, a value stays as it is: "w" means a shipped model, even beside a file of that name.
            stays = not os.path.isabs(value) and ".." not in Path(value).parts
            return File(value if stays else f"{digest(content)}/{Path(value).name}", content)

        return cls({value: copy(value, path.read_bytes()) for value, path in paths.items()})

    def unpacked(self) -> Copies:
        files = self.files.values()
        folder = _written(files, digest(*(part for file in files for part in (os.fsencode(file.name), file.content))))
        return Copies(folder, {value: file.name for value, file in self.files.items()})


@dataclass(frozen=True)
class Copies:
    folder: Path
    #: For each value that named a file: the copy's path from `folder`, which is the same on every machine.
    names: Mapping[str, str]


@cache
def _store() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="lundframe-")


def _written(files: Iterable[File], name: str) -> Path:
    folder = Path(_store().name, name)
    for file in files:
        if not (path := folder / file.name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)
    return folder
