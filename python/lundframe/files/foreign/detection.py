"""Tells which format a file has, or what it is instead."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import BinaryIO
from urllib.parse import urlsplit

from lundframe.errors import InputError
from lundframe.files.foreign.failures import explained
from lundframe.files.inputs import HEPMC_START, is_url


@dataclass(frozen=True)
class Format:
    name: str
    #: This matches the first bytes of a file.
    start: bytes
    #: Whether its library reads from front to back, so that a compressed file need not be unpacked first.
    sequential: bool = False

    @property
    def module(self) -> str:
        """The name of the module here whose `read` gives a `Table`, and of the extra that installs its library."""
        return self.name.lower()


_FORMATS = (
    Format("HepMC", HEPMC_START, sequential=True),
    Format("HDF5", rb"(|.{512}|.{1024}|.{2048})\x89HDF\r\n\x1a\n"),
    Format("Parquet", rb"PAR1"),
    Format("NPZ", rb"PK(\x03\x04|\x05\x06)"),
)
_REMOTE_NAMES = r".*\.(hepmc[23]?|h5|hdf5?|parquet|pq|npz)(\.(gz|bz2|xz|zstd?))?"
# These are what users give by mistake, or get in place of a file that they have asked for.
_MISTAKES = {
    rb"\Z": "it is empty",
    rb"root": "it is a compressed ROOT file; unpack it",
    rb"version https://git-lfs": "it is a pointer of Git LFS; fetch the file with `git lfs pull`",
    rb"(?i)\s*<(!doctype )?html": "it is a web page, as a failed download leaves; download it again",
    rb".*<LesHouchesEvents": "it is a Les Houches file, which has only partons; shower them, and write HepMC",
    rb"\x93NUMPY": "it is a single NumPy array; save it under a name, with numpy.savez",
    rb".{257}ustar": "it is a tar archive; unpack it, and name the files in it",
    rb"": "it is not a ROOT file, nor HepMC, HDF5, Parquet or NPZ",
}


def is_foreign(path: str) -> bool:
    """A local file is judged by its content. A URL is judged by its suffix, which saves opening it once more."""
    if is_url(path):
        return re.fullmatch(_REMOTE_NAMES, urlsplit(path).path, re.IGNORECASE) is not None
    if not os.path.isfile(path):
        raise InputError(f"the input {path} is not a regular file, but a job reads each input more than once")
    with explained(path, "file"), open(path, "rb") as file:
        return file.read(4) != b"root"


def format_of(content: BinaryIO) -> Format:
    """Judges by the first bytes, and rewinds the stream."""
    start = content.read(4096)
    content.seek(0)
    for known in _FORMATS:
        if re.match(known.start, start, re.DOTALL):
            return known
    raise InputError(next(cause for pattern, cause in _MISTAKES.items() if re.match(pattern, start, re.DOTALL)))
