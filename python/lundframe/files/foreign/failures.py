"""Turns the errors of the libraries that read these formats into messages that name the file and the cause."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from lundframe.errors import ConfigurationError, InputError, LundframeError, blamed_on


def cause_of(error: Exception, kind: str = "file") -> str:
    """The libraries have no common class of errors. This words any of them as the fault of the file."""
    said = " ".join(str(error).split())[:300] or type(error).__name__
    if isinstance(error, LundframeError):
        return said
    if isinstance(error, EOFError):
        return "it is truncated: its compressed data end too soon"
    if isinstance(error, OSError) and error.errno:
        return f"it cannot be read: {error.strerror}"
    return f"it is a {'truncated' if 'truncated' in said else 'damaged'} {kind}: {said}"


@contextmanager
def explained(path: str, kind: str, extra: str = "hepmc") -> Iterator[None]:
    """`kind` is a noun such as "HDF5 file", and `extra` is the extra of pip that installs a missing library."""
    with blamed_on(f"the input {path}"):
        try:
            yield
        except LundframeError:
            raise
        except ImportError as error:
            raise ConfigurationError(
                f"reading it needs the Python package {error.name}, which `pip install 'lundframe[{extra}]'` brings"
            ) from None
        except Exception as error:
            raise InputError(cause_of(error, kind)) from None
