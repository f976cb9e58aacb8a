"""One file that runs wherever there is ROOT: lundframe, its libraries and models, and a pickled job."""

from __future__ import annotations

import io
import json
import pickle
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lundframe import installation
from lundframe.backend import interpreter
from lundframe.chain import user_files
from lundframe.errors import ConfigurationError

if TYPE_CHECKING:
    from lundframe.job import Job
    from lundframe.run.plan import Reference
    from lundframe.run.slices import Slice

_PACKAGE = Path(__file__).parents[1]
_CONTENTS, _BUILD = "job/job.pickle", f"lib/{interpreter.ROOT_BUILD_NOTE}"
#: The oldest Python that is supported reads this protocol.
PICKLE_PROTOCOL = 5
#: A Dask task leaves its slices' outcomes, or its error, in a file of this name.
OUTCOMES = "outcomes.pickle"


@dataclass(frozen=True)
class Share:
    """One job, or that of one sample. For a submission or Dask, it has the slices of each part, and their reference."""

    job: Job
    groups: Sequence[Sequence[Slice]] = ()
    reference: Reference | None = None


@dataclass(frozen=True)
class Contents:
    """What an archive runs. Its parts are numbered through all shares."""

    shares: Sequence[Share]
    submission: str = ""

    def part(self, number: int) -> tuple[Share, int]:
        """The share that a part is of, and the part's number within it."""
        parts = [(share, within) for share in self.shares for within in range(len(share.groups))]
        if not 0 <= number < len(parts):
            raise ConfigurationError(f"--part is {number}, but this archive has {len(parts)} jobs")
        return parts[number]

    def packed(self, extras: Mapping[str, bytes] | None = None, *, compression: int = 6) -> bytes:
        """A zip file that Python runs, at a level of zlib. `extras` are further files for its folder `job`."""
        self.shares[0].job.declarations.require_portable()
        paths = {"__main__.py": Path(__file__).with_name("launcher.py")}
        paths |= {f"python/lundframe/{path.relative_to(_PACKAGE)}": path for path in _PACKAGE.rglob("*.py")}
        for folder in (installation.INCLUDE, installation.SOURCES, installation.SAMPLE.parent):
            found = (path for path in folder.rglob("*") if path.is_file() and path != installation.SAMPLE)
            paths |= {str(path.relative_to(installation.PREFIX)): path for path in found}
        paths |= {f"lib/{path.name}": path for path in interpreter.libraries().values() if path}

        neutral: dict[str, Any] = {
            "inputs": None,
            "output": "",
            "executor": "local",
            "scheduler": None,
            "workers": None,
        }
        shares = [replace(share, job=replace(share.job, **neutral)) for share in self.shares]
        members = {name: path.read_bytes() for name, path in paths.items()}
        members |= {f"job/{name}": content for name, content in (extras or {}).items()}
        members |= _pickled(replace(self, shares=shares)) | {_BUILD: json.dumps(interpreter.root_build()).encode()}
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, content in sorted(members.items()):
                member = zipfile.ZipInfo(name)
                member.external_attr = 0o644 << 16
                archive.writestr(member, content, zipfile.ZIP_DEFLATED, compression)
        return buffer.getvalue()

    @staticmethod
    def unpacked() -> Contents:
        """In a process that runs from an archive: loads what was packed, and compiles the option file's own C++."""
        interpreter.without_relative_library_path()

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, names: tuple[str, str]) -> user_files.File:
                return user_files.File(names[0], (installation.PREFIX / names[1]).read_bytes())

        with open(installation.PREFIX / _CONTENTS, "rb") as file:
            contents: Contents = Unpickler(file).load()
        contents.shares[0].job.declarations.compile(from_copies=True)
        return contents


def _pickled(value: object) -> dict[str, bytes]:
    """The pickle, and the user's files beside it, where people can see them."""
    members = {}

    class Pickler(pickle.Pickler):
        def persistent_id(self, file: object) -> tuple[str, str] | None:
            if not isinstance(file, user_files.File):
                return None
            members[member := f"job/{user_files.digest(file.content)}/{Path(file.name).name}"] = file.content
            return file.name, member

    Pickler(buffer := io.BytesIO(), PICKLE_PROTOCOL).dump(value)
    return members | {_CONTENTS: buffer.getvalue()}
