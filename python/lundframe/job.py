"""A chain, its inputs and its output."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lundframe import installation
from lundframe.backend import cores
from lundframe.chain.component import Component, with_inputs
from lundframe.chain.declarations import Declarations
from lundframe.errors import ConfigurationError
from lundframe.files import inputs, output
from lundframe.run import cluster
from lundframe.run.execution import execute
from lundframe.run.preparation import Part, Request, apart, prepare_here
from lundframe.run.summary import Summary

_RESERVED_NAMES = ("Input", "Output")
_MAX_THREADS = 1024


@dataclass(kw_only=True, slots=True)
class Job:
    """What an option file builds."""

    #: The option file's own C++. It comes first, so that it is unpickled before the algorithms.
    declarations: Declarations = field(default_factory=Declarations, repr=False, compare=False)
    #: Algorithms, Defines and Filters, in order. An algorithm's inputs join it if they are not listed.
    chain: Sequence[Component]
    #: Paths, globs, URLs and list files. None means the shipped sample.
    inputs: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] | None = None
    output: str | os.PathLike[str] = "lund.root"
    #: The inputs' tree or RNTuple, where they have several.
    tree: str = ""
    #: The columns whose product is the event weight; of an array, "NAME[0]". None means the layout's own.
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
    #: "local" or "dask".
    executor: str = "local"
    #: A running Dask cluster: its scheduler's address or file, or a Client. It implies the executor "dask".
    scheduler: Any = None
    #: The size of the cluster that "dask" starts if there is none. None means `threads` if that is set, or all cores.
    workers: int | None = None

    def components(self) -> list[Component]:
        return with_inputs(_as_list(self.chain))

    def describe(self) -> str:
        """Checks all that `run` checks before its event loop, and says what it would do."""
        request = self.request()
        return apart(lambda: str(prepare_here(request, self.threads)))

    def run(self, part: Part | None = None) -> Summary:
        """`part` is for the jobs of a submission."""
        request = replace(self.request(), part=part)
        with output.scratch_beside(request.output) as folder:
            if self.executor == "local" and self.scheduler is None:
                return apart(lambda: execute(prepare_here(request, self.threads), folder, self.threads))
            size = self.workers or (self.threads if self.threads > 1 else cores.given())
            with cluster.connected(self.scheduler, size) as client:
                return cluster.execute(client, self.declarations, request, folder, local=self.scheduler is None)

    def request(self, paths: Sequence[str] | None = None) -> Request:
        """`paths` takes the place of the inputs."""
        chain = self.checked_chain()
        if paths is None:
            paths = inputs.resolve([installation.SAMPLE] if self.inputs is None else _texts("inputs", self.inputs))
            if not paths:
                raise ConfigurationError("Job: inputs is empty")
        models = [str(path) for component in chain for path in component.files().values()]
        return Request(
            chain=chain,
            paths=paths,
            tree=_text("tree", self.tree or ""),
            output=output.checked_root_path(_text("output", self.output), output.JOB_OUTPUT, [*paths, *models]),
            weights=None if self.weight is None else _texts("weight", self.weight),
            identity=_texts("event_id", self.event_id or ()),
            copy=_texts("copy", self.copy),
            drop=_texts("drop", self.drop),
            rntuple=self.format == "rntuple",
        )

    def checked_chain(self) -> list[Component]:
        if self.format not in ("ttree", "rntuple"):
            raise ConfigurationError(f'Job: format is {self.format!r}, but must be "ttree" or "rntuple"')
        if self.executor not in ("local", "dask"):
            raise ConfigurationError(f'Job: executor is {self.executor!r}, but must be "local" or "dask"')
        for name, count in {"threads": self.threads, "workers": 1 if self.workers is None else self.workers}.items():
            if not isinstance(count, int) or not 1 <= count <= _MAX_THREADS:
                raise ConfigurationError(f"Job: {name} is {count!r}, but must be from 1 to {_MAX_THREADS}")
        if self.workers and (self.executor != "dask" or self.scheduler is not None):
            raise ConfigurationError('Job: workers is set, but only the executor "dask" with no scheduler starts any')
        chain = self.components()
        if not chain:
            raise ConfigurationError("Job: chain is empty")
        for component in chain:
            if component.name in _RESERVED_NAMES:
                raise ConfigurationError(f"{component}: a job uses that name for its own counts")
        return chain


def _texts(name: str, value: Any) -> list[str]:
    return [_text(name, element) for element in _as_list(value)]


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ConfigurationError(f"Job: {name} has {value!r}, but must be text")
    return os.fspath(value)


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
