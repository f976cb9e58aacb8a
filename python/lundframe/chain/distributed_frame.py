"""Adds an operation to ROOT's distributed RDataFrame, which records calls on nodes and repeats them on each worker."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable
from typing import Any

from lundframe.backend import interpreter

_OPERATION = "ApplyLundframe"


def is_distributed(frame: Any) -> bool:
    return "distrdf" in type(frame).__module__.lower()


def transformed(frame: Any, book: Callable[[Any], Any]) -> Any:
    """`book` takes a node and returns one. It runs here at once, and a pickled copy of it runs on each worker."""
    operations = sys.modules[f"{type(frame).__module__.rpartition('.')[0]}.Operation"]
    operations.SUPPORTED_OPERATIONS[_OPERATION] = operations.Transformation
    return getattr(frame, _OPERATION)(_Booking(pickle.dumps(book)))


class _Booking:
    """The operation's argument. Where one is made or unpickled, nodes get the method; only calling that compiles."""

    def __init__(self, pickled: bytes) -> None:
        self.pickled = pickled
        nodes = interpreter.root().RDF.RInterfaceBase
        setattr(nodes, _OPERATION, lambda node, booking: pickle.loads(booking.pickled)(node))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Booking, (self.pickled,)
