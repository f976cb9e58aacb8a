"""A chain, its inputs and its output."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lundframe import inputs, installation, output, workers
from lundframe.component import Component, with_inputs
from lundframe.errors import ConfigurationError, LundframeError
from lundframe.execution import execute
from lundframe.preparation import Request, prepare
from lundframe.summary import Summary

T = TypeVar("T")

_RESERVED_NAMES = ("Input", "Output")
_MAX_THREADS = 1024


@dataclass(kw_only=True, slots=True)
class Job:
    """What an option file builds."""

    #: Algorithms, Defines and Filters, in order. An algorithm's inputs join it if they are not listed.
    chain: Sequence[Component]
    #: Paths, globs, URLs and list files. None means the shipped sample.
    inputs: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] | None = None
    output: str | os.PathLike[str] = "lund.root"
    #: The inputs' tree or RNTuple, where they have several.
    tree: str = ""
    #: The columns whose product is the event weight. None means the layout's own.
    weight: Sequence[str] | str | None = None
    #: The columns that tell events apart, which seed replicas and variations. None means the layout's event numbers.
    event_id: Sequence[str] | str | None = None
    #: Input branches to write too, with wildcards.
    copy: Sequence[str] | str = ()
    #: Branches not to write, with wildcards.
    drop: Sequence[str] | str = ()
    #: "ttree" or "rntuple".
    format: str = "ttree"
    threads: int = 1

    def components(self) -> list[Component]:
        return with_inputs(_as_list(self.chain))

    def describe(self) -> str:
        """Checks all that `run` checks before its event loop, and says what it would do."""
        request = self._request()
        return _apart(lambda: str(prepare(request)))

    def run(self) -> Summary:
        request = self._request()
        with output.scratch_beside(request.output) as folder:
            return _apart(lambda: execute(prepare(request), folder, self.threads))

    def _request(self) -> Request:
        chain = self._checked_chain()
        paths = inputs.resolve([installation.SAMPLE] if self.inputs is None else _as_list(self.inputs))
        if not paths:
            raise ConfigurationError("Job: inputs is empty")
        # Any property may name a file that the job reads, such as a model.
        values = [getattr(component, key) for component in chain for key in component.properties]
        path = output.checked_path(self.output, [*paths, *(value for value in values if isinstance(value, str))])
        weights = None if self.weight is None else _as_list(self.weight)
        return Request(
            chain,
            paths,
            self.tree,
            path,
            weights,
            _as_list(self.event_id or ()),
            _as_list(self.copy),
            _as_list(self.drop),
            self.format == "rntuple",
        )

    def _checked_chain(self) -> list[Component]:
        if self.format not in ("ttree", "rntuple"):
            raise ConfigurationError(f'Job: format is {self.format!r}, but must be "ttree" or "rntuple"')
        if not isinstance(self.threads, int) or not 1 <= self.threads <= _MAX_THREADS:
            raise ConfigurationError(f"Job: threads is {self.threads!r}, but must be from 1 to {_MAX_THREADS}")
        chain = self.components()
        if not chain:
            raise ConfigurationError("Job: chain is empty")
        for component in chain:
            if component.name in _RESERVED_NAMES:
                raise ConfigurationError(f"{component}: a job uses that name for its own counts")
        return chain


def _apart(action: Callable[[], T]) -> T:
    """In a process of its own: ROOT keeps the classes of each file that it opens, and then misreads other versions."""
    return workers.isolated(workers.Task(action, lambda cause: LundframeError(f"setting up the job crashed ({cause})")))


def _as_list(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | os.PathLike | Component) else list(value)
