"""A file's bytes, whether it is local or remote, and plain or compressed."""

from __future__ import annotations

import ctypes
import hashlib
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from typing import IO, Any, BinaryIO

from lundframe.backend import interpreter
from lundframe.errors import InputError
from lundframe.files.inputs import is_url

# These are the modules that decompress, by a file's first bytes. All have the same `open`.
_COMPRESSIONS = {
    b"\x1f\x8b": "isal.igzip",  # which is twice as fast as gzip
    b"BZh": "bz2",
    b"\xfd7zXZ\0": "lzma",
    b"\x28\xb5\x2f\xfd": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
_REMOTE_BUFFER_BYTES = 1 << 16
_SAMPLES, _SAMPLE_BYTES = 32, 1 << 15


class _RemoteFile(io.RawIOBase):
    """ROOT fetches the bytes, so that these files have the protocols and credentials of ROOT files."""

    def __init__(self, url: str) -> None:
        with interpreter.captured_errors() as printed:
            try:
                self._file = interpreter.root().TFile.Open(f"{url}{'&' if '?' in url else '?'}filetype=raw")
            except OSError:
                raise InputError(printed().strip().partition("\n")[0] or "ROOT cannot open it") from None
        self._size, self._position = int(self._file.GetSize()), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        size = max(min(len(buffer), self._size - self._position), 0)
        if size and self._file.ReadBuffer((ctypes.c_char * size).from_buffer(buffer), self._position, size):
            raise InputError(f"the server did not send the bytes from {self._position:,} on")
        self._position += size
        return size


def opened(path: str) -> BinaryIO:
    return io.BufferedReader(_RemoteFile(path), _REMOTE_BUFFER_BYTES) if is_url(path) else open(path, "rb")


def decompressed(stored: BinaryIO) -> AbstractContextManager[BinaryIO]:
    """Gives `stored` itself if it is not compressed."""
    start = stored.read(8)
    stored.seek(0)
    module = next((name for magic, name in _COMPRESSIONS.items() if start.startswith(magic)), None)
    return import_module(module).open(stored, "rb") if module else nullcontext(stored)


@contextmanager
def copied_to_disk(stream: IO[bytes]) -> Iterator[BinaryIO]:
    """The copy has no name, and so goes away however this process ends."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def digest(stored: BinaryIO) -> str:
    """A digest of the size, and of pieces that are spread evenly over the file. They cover all of a small one."""
    size = stored.seek(0, os.SEEK_END)
    found = hashlib.sha256(str(size).encode())
    for start in sorted({max(size - _SAMPLE_BYTES, 0) * i // (_SAMPLES - 1) for i in range(_SAMPLES)}):
        stored.seek(start)
        found.update(stored.read(_SAMPLE_BYTES))
    return found.hexdigest()
