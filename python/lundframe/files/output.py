"""An output appears under its name when it is complete, and not before."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from lundframe.backend import interpreter, subprocesses, temporary
from lundframe.errors import ConfigurationError, InputError, OutputError
from lundframe.files import formats, opening
from lundframe.files.inputs import is_url

# ROOT opens each file that it merges, one with an RNTuple twice, and 1024 open files is the usual limit.
_FILES_MERGED_AT_ONCE = 250


@dataclass(frozen=True)
class Kind:
    """The kind of ROOT file that a command writes."""

    description: str
    #: A file is recognised as this kind by an object with this name.
    mark: str
    #: This lists a file's objects, with ROOT or with uproot: a batch node has no uproot, and unfolding needs no ROOT.
    objects_in: Callable[[Path], Iterable[str]] = opening.trees_in


JOB_OUTPUT = Kind("the output of a job", formats.JOB_RECORD)


def checked_path(name: str | os.PathLike[str], suffixes: Sequence[str], protected: Iterable[str] = ()) -> Path:
    """The absolute path of an output that can be written and is none of the `protected` files."""
    if is_url(os.fspath(name)):
        raise ConfigurationError(f"the output {name} is a URL, but must be a local file; copy it there afterwards")
    path = Path(name).expanduser().resolve()
    if path.exists():
        if any(os.path.exists(other) and path.samefile(other) for other in protected):
            raise ConfigurationError(f"the output {name} is also an input, and would be overwritten")
        if not path.is_file():
            raise ConfigurationError(f"the output {name} exists, and is not a plain file")
    if Path(name).suffix not in suffixes:
        raise ConfigurationError(f"the output {name} must end in {' or '.join(suffixes)}")
    return _in_writable_folder(path)


def checked_root_path(name: str | os.PathLike[str], kind: Kind, protected: Iterable[str] = ()) -> Path:
    """Works as `checked_path` does, but replaces a ROOT file only if it is of this kind. Any other may be data."""
    path = checked_path(name, [".root"], protected)
    try:
        with path.open("rb") as file:
            if file.read(4) != b"root":
                return path
    except FileNotFoundError:
        return path
    except OSError as error:
        raise OutputError(f"the output {name} exists, and cannot be read: {error.strerror}") from None
    with suppress(InputError):
        if kind.mark in kind.objects_in(path):
            return path
    raise ConfigurationError(
        f"the output {name} is a ROOT file that is not {kind.description}, and would be overwritten; "
        "remove it, or choose another name"
    )


def require_other_than_urls(path: Path, files: Sequence[opening.InputFile]) -> None:
    """An input that is given by its URL may be the very file that the output would replace."""
    remote = {file.uuid: file for file in files if is_url(file.path)}
    if remote and path.is_file():
        with suppress(InputError):  # there is nothing in it to read
            if twin := remote.get(opening.uuid_of(path)):
                raise ConfigurationError(f"the output {path} is also {twin}, and would be overwritten")


def checked_new_folder(name: str) -> Path:
    if (path := Path(name).expanduser().resolve()).exists():
        raise ConfigurationError(f"{name} exists already; remove it, or choose another name")
    return _in_writable_folder(path)


def checked_folder(name: str) -> Path:
    """The absolute path of a folder for the outputs of samples, which need not exist yet."""
    if is_url(name):
        raise ConfigurationError(f"the output {name} is a URL, but must be a local folder; copy it there afterwards")
    path = Path(name).expanduser().resolve()
    if not path.is_dir() and (path.exists() or path.suffix == ".root"):
        raise ConfigurationError(
            f"the output is {name}, but a job with samples writes a folder; name one with --output"
        )
    return _in_writable_folder(path / "sample.root").parent if path.exists() else _in_writable_folder(path)


def _in_writable_folder(path: Path) -> Path:
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise OutputError(f"the output's folder {path.parent} does not exist or cannot be written to")
    return path


@contextmanager
def scratch_beside(path: Path) -> Iterator[str]:
    """Gives a hidden folder beside the output, and removes it afterwards. A failure to write is an OutputError."""
    try:
        with temporary.folder(".lundframe-partial-", path.parent) as folder:
            yield folder
    except (OSError, OutputError) as error:
        raise OutputError(f"the output {path} cannot be written: {error}") from None


@contextmanager
def completed(path: Path) -> Iterator[Path]:
    """Gives the place to write a file or folder that takes the name `path` once the block has succeeded."""
    with scratch_beside(path) as folder:
        yield (partial := Path(folder, "partial"))
        os.replace(partial, path)


def write_failure(folder: str, name: str) -> OutputError | None:
    """After a failure, finds out whether the disk is to blame: ROOT may report that as anything, or just abort."""
    try:
        with open(os.path.join(folder, name), "ab") as file:
            file.write(os.urandom(1 << 20))
    except OSError as error:
        return OutputError(error.strerror)
    return None


def publish(folder: str, names: Sequence[str], records: Mapping[str, str], path: Path, *, keep: bool = True) -> None:
    """Joins the files `names` of `folder` in order, adds the records, and moves the result to `path`.

    Unless `keep`, each file is removed once it has been copied.
    """
    whole = names[0] if len(names) == 1 else "whole"

    def finish() -> None:
        with interpreter.working_in(folder), interpreter.translated_errors(otherwise=OutputError):
            if len(names) > 1:
                _merge(names, whole, keep=keep)
            for name, text in records.items():
                interpreter.cpp().writeRecord(whole, name, text)

    subprocesses.in_subprocess(
        subprocesses.Task(finish, lambda cause: write_failure(folder, whole) or OutputError(cause))
    )
    with open(os.path.join(folder, whole), "rb") as file:
        os.fsync(file.fileno())
    os.replace(file.name, path)


def _merge(names: Sequence[str], target: str, *, keep: bool) -> None:
    if len(names) > _FILES_MERGED_AT_ONCE:
        starts = range(0, len(names), _FILES_MERGED_AT_ONCE)
        for start in starts:
            _merge(names[start : start + _FILES_MERGED_AT_ONCE], f"{names[start]}+", keep=keep)
        _merge([f"{names[start]}+" for start in starts], target, keep=False)
        return
    interpreter.cpp().mergeFiles(interpreter.strings(names), target)
    for name in () if keep else names:
        os.remove(name)
