"""Adds an operation to ROOT's distributed RDataFrame, which records a graph's calls and repeats them on each worker."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lundframe import interpreter

_OPERATION = "ApplyLundframe"


def is_distributed(frame: Any) -> bool:
    return "distrdf" in type(frame).__module__.lower()


def transformed(frame: Any, book: Callable[[Any], Any]) -> Any:
    """`book` takes a node and returns one. It runs here at once, and a pickled copy of it runs on each worker."""
    operations = sys.modules[f"{type(frame).__module__.rpartition('.')[0]}.Operation"]
    operations.SUPPORTED_OPERATIONS[_OPERATION] = operations.Transformation
    return getattr(frame, _OPERATION)(_Booking(pickle.dumps(book)))


@dataclass(frozen=True)
class _Booking:
    """Unpickling this imports the module on a worker. The scheduler does so too, and need not compile the content."""

    pickled: bytes


def _add_operation(node_class: type) -> None:
    setattr(node_class, _OPERATION, lambda node, booking: pickle.loads(booking.pickled)(node))


for _name, _namespace in (("RInterface<", "ROOT::RDF"), ("RDataFrame", "ROOT")):
    interpreter.root().pythonization(_name, ns=_namespace, is_prefix=_name.endswith("<"))(_add_operation)
