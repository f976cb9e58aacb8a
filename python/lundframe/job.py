"""A chain, its inputs and its output."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lundframe import installation
from lundframe.chain import order
from lundframe.chain.component import Component
from lundframe.chain.declarations import Declarations
from lundframe.errors import ConfigurationError
from lundframe.files import inputs, output
from lundframe.run import preparation, runner
from lundframe.run.process import in_fresh_process
from lundframe.run.slices import Slice
from lundframe.run.summary import Summary

_RESERVED_NAMES = ("Input", "Output")
_MAX_THREADS = 1024


@dataclass(kw_only=True, slots=True)
class Job:
    """The one description of a job, which an option file builds and every way of running it reads."""

    chain: Sequence[Component]
    """The algorithms, Defines and Filters, in order. An algorithm's inputs join the chain if they are not listed."""
    inputs: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] | None = None
    """Paths, globs, URLs and list files. None means the shipped sample."""
    output: str | os.PathLike[str] = "lund.root"
    """The ROOT file to write."""
    tree: str = ""
    """The inputs' tree or RNTuple, where they have several."""
    weight: Sequence[str] | str | None = None
    """The columns whose product is the event weight, with "NAME[0]" for an array. None means the layout's own."""
    event_id: Sequence[str] | str | None = None
    """The columns that tell events apart, which seed replicas and variations. None means the layout's event numbers."""
    copy: Sequence[str] | str = ()
    """The input's branches to write too, with wildcards."""
    drop: Sequence[str] | str = ()
    """The branches not to write, with wildcards."""
    varied: Sequence[str] | str = ()
    """The branches to write once more for each variation, with wildcards. By default they are all that a variation
    changes, unless it reaches a histogram."""
    format: str = "ttree"
    """The output's format, "ttree" or "rntuple"."""
    threads: int = 1
    """The number of cores to use."""
    executor: str = "local"
    """Where to run, "local" or "dask"."""
    scheduler: Any = None
    """A running Dask cluster, as its scheduler's address or file, or as a Client. It implies the executor "dask"."""
    workers: int | None = None
    """The size of the cluster that "dask" starts. None means `threads` if that is set, or else all cores."""
    declarations: Declarations = field(default_factory=Declarations, repr=False, compare=False)
    """The option file's own C++, which `lundframe.options.load` notes here."""

    def run(self) -> Summary:
        """Runs the job, in a fresh process, and returns what it counted."""
        job, paths = self.checked()
        with output.scratch_beside(Path(job.output)) as folder:
            if self.executor == "local" and self.scheduler is None:
                return in_fresh_process(runner.run, job, [Slice(path) for path in paths], folder)
            from lundframe.run import dask

            return dask.run(job, paths, folder)

    def describe(self) -> str:
        """Checks all that `run` checks before its event loop, and says what it would do."""
        job, paths = self.checked()
        return in_fresh_process(preparation.dry_run, replace(job, scheduler=None), paths)

    def components(self) -> list[Component]:
        """The whole chain, in the order in which it is booked."""
        for component in (listed := _as_list(self.chain)):
            if not isinstance(component, Component):
                raise ConfigurationError(f"the chain holds {component!r}, which is not an instance of an algorithm")
        return order.with_early_variations(order.with_inputs(listed))

    def listed(self, name: str) -> list[str]:
        """The value of a field that may be one text or several, as a list."""
        value = getattr(self, name)
        return [] if value is None else [_text(name, element) for element in _as_list(value)]

    def checked(self) -> tuple[Job, list[str]]:
        """Makes the checks that open no input. Returns the job with its output's full path, and its inputs' paths."""
        job = self.with_checked_settings()
        paths = inputs.resolve([installation.SAMPLE] if self.inputs is None else self.listed("inputs"))
        if not paths:
            raise ConfigurationError("Job: inputs is empty")
        models = [str(path) for each in job.chain for named in each.files().values() for path in named.values()]
        path = output.checked_root_path(_text("output", self.output), output.JOB_OUTPUT, [*paths, *models])
        return replace(job, inputs=(), output=path), paths

    def with_checked_settings(self) -> Job:
        """Makes the checks that need neither the inputs nor the output. Returns a copy in which lists are lists."""
        if self.format not in ("ttree", "rntuple"):
            raise ConfigurationError(f'Job: format is {self.format!r}, but must be "ttree" or "rntuple"')
        if self.executor not in ("local", "dask"):
            raise ConfigurationError(f'Job: executor is {self.executor!r}, but must be "local" or "dask"')
        for name, count in {"threads": self.threads, "workers": 1 if self.workers is None else self.workers}.items():
            if not isinstance(count, int) or not 1 <= count <= _MAX_THREADS:
                raise ConfigurationError(f"Job: {name} is {count!r}, but must be from 1 to {_MAX_THREADS}")
        if self.workers and (self.executor != "dask" or self.scheduler is not None):
            raise ConfigurationError('Job: workers is set, but only the executor "dask" with no scheduler starts any')
        if not (chain := self.components()):
            raise ConfigurationError("Job: chain is empty")
        for component in chain:
            if component.name in _RESERVED_NAMES or (
                component.name == "nominal" and component.description.is_variation
            ):
                raise ConfigurationError(f"{component}: a job uses that name for its own results")
        lists: dict[str, Any] = {name: self.listed(name) for name in ("event_id", "copy", "drop", "varied")}
        weight = None if self.weight is None else self.listed("weight")
        return replace(self, chain=chain, tree=_text("tree", self.tree or ""), weight=weight, **lists)


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ConfigurationError(f"Job: {name} has {value!r}, but must be text")
    return os.fspath(value)


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
