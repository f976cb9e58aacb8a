"""Copies of a user's headers and data files, for a process that cannot see the originals."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lundframe import installation
from lundframe.backend import temporary

_INCLUDE = re.compile(rb'^((?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*)"([^"\n]+)"', re.MULTILINE)


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


@dataclass(frozen=True)
class File:
    #: This is a relative path.
    name: str
    content: bytes


@dataclass(frozen=True)
class Code:
    """A header as it was at one moment, followed by all that it includes by a path in quotes.

    Those paths are rewritten to lead to the copies.
    """

    files: tuple[File, ...]
    #: These are the paths that the files were read from, in the same order.
    origins: tuple[Path, ...]

    @classmethod
    def of_header(cls, header: Path) -> Code:
        return cls.of_text(header.read_bytes(), header)

    @classmethod
    def of_text(cls, text: bytes, place: Path) -> Code:
        """Takes `text` as if it were in a file at `place`."""
        files: dict[str, bytes] = {}
        origins = []

        def add(path: Path, content: bytes) -> str:
            def redirected(line: re.Match[bytes]) -> bytes:
                found = [(folder / os.fsdecode(line[2])).resolve() for folder in (path.parent, Path())]
                included = next(filter(Path.is_file, found), None)
                if included is None or included.is_relative_to(installation.INCLUDE):
                    return line[0]
                return b'%s"../%s"' % (line[1], os.fsencode(add(included, included.read_bytes())))

            name = f"{digest(os.fsencode(path), content)}/{path.name}"
            if name not in files:
                origins.append(path)
                files[name] = b""  # headers may include each other
                files[name] = _INCLUDE.sub(redirected, content)
            return name

        add(place, text)
        return cls(tuple(File(name, content) for name, content in files.items()), tuple(origins))

    @property
    def text(self) -> str:
        """All the code, without the lines that say where it lies."""
        return "\0".join(_INCLUDE.sub(b"", file.content).decode(errors="replace") for file in self.files)

    @property
    def digest(self) -> str:
        return digest(self.text.encode())

    def is_unchanged(self) -> bool:
        return self.origins[0].is_file() and Code.of_header(self.origins[0]) == self

    def unpacked(self) -> Path:
        return _written(self.files, "code") / self.files[0].name


@dataclass(frozen=True)
class Copies:
    """Where the copies of an algorithm's data files have been written."""

    folder: Path
    #: For each value that named a file, this has the copy's path from `folder`, which is the same on every machine.
    names: Mapping[str, str]


@dataclass(frozen=True)
class Data:
    """The files that an algorithm's properties name, by the properties' values."""

    files: Mapping[str, File]

    @classmethod
    def of(cls, paths: Mapping[str, Path]) -> Data:
        def copy(value: str, content: bytes) -> File:
            stays = not os.path.isabs(value) and ".." not in Path(value).parts
            return File(value if stays else f"{digest(content)}/{Path(value).name}", content)

        return cls({value: copy(value, path.read_bytes()) for value, path in paths.items()})

    def unpacked(self) -> Copies | None:
        """Writes the copies, unless this process sees the originals as they were."""
        if all(os.path.isfile(value) and Path(value).read_bytes() == f.content for value, f in self.files.items()):
            return None
        files = self.files.values()
        folder = _written(files, digest(*(part for file in files for part in (os.fsencode(file.name), file.content))))
        return Copies(folder, {value: file.name for value, file in self.files.items()})


_until_exit = ExitStack()


@cache
def _store() -> str:
    return _until_exit.enter_context(temporary.folder())


def _written(files: Iterable[File], name: str) -> Path:
    folder = Path(_store(), name)
    for file in files:
        if not (path := folder / file.name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)
    return folder
