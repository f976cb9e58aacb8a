"""A chain, its inputs and its output."""

from __future__ import annotations

import json
import math
import os
import platform
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from lundframe import __version__, formats, inputs, installation, interpreter, layouts, output, workers
from lundframe.component import Component, with_inputs
from lundframe.errors import ConfigurationError, InputError, blamed_on
from lundframe.jets import Jets
from lundframe.plan import Content, Counts, Piece, Plan
from lundframe.probe import best_reading
from lundframe.progress import Progress
from lundframe.summary import Summary
from lundframe.survey import Input, survey, uuid_of

_RESERVED_NAMES = ("Input", "Output")
_MAX_THREADS = 1024

# Enough entries for an algorithm's review of its counts to stop a long job early.
_EARLY_REVIEW_ENTRIES = 1000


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
        files, path, plan, branches = self._prepare()
        lines = [f"input   {file.path}: {file.entries:,} entries of {file.tree}" for file in files]
        for component, _ in plan.built:
            settings = component.settings(plan.context)
            shown = {key: value for key, value in settings.items() if value not in ("", [])}
            lines.append(f"step    {component}: " + ", ".join(f"{key}={value!r}" for key, value in shown.items()))
        return "\n".join([*lines, f"output  {path}: {', '.join(branches) or 'no tree'}"])

    def run(self) -> Summary:
        files, path, plan, branches = self._prepare()
        pieces = _split(files, self.threads)
        names = [f"piece{position}" for position in range(len(pieces))]
        with output.scratch_beside(path) as folder:
            start = time.perf_counter()
            counts = self._run_pieces(plan, pieces, folder, names, branches)
            seconds = time.perf_counter() - start
            records = plan.records()
            records[formats.JOB_RECORD] = json.dumps(self._record(files, plan, branches))
            output.publish(folder, names, records, path)
        return Summary(
            path, counts, plan.meanings(), [str(step.name) for step in plan.steps if step.is_filter], seconds
        )

    def _prepare(self) -> tuple[list[Input], Path, Plan, dict[str, str]]:
        chain = self._checked_chain()
        paths = inputs.resolve([installation.SAMPLE] if self.inputs is None else _as_list(self.inputs))
        if not paths:
            raise ConfigurationError("Job: inputs is empty")
        named = [
            value
            for component in chain
            for key in component.properties
            if isinstance(value := getattr(component, key), str)
        ]
        path = output.checked_path(self.output, [*paths, *named])
        files = survey(paths, self.tree)
        _refuse_remote_twin(path, files)

        # A file without entries need not even have branches.
        filled = [file for file in files if file.entries > 0] or files[:1]
        kinds: dict[frozenset[str], Input] = {}
        for file in filled:
            kinds.setdefault(file.columns, file)
        readers = [component for component in chain if isinstance(component, Jets)]
        content = self._common_content(readers, list(kinds.values()))
        readings = {reader.name: best_reading(reader, filled) for reader in readers}
        plan = Plan(chain, filled[0].columns, readings, content)
        branches = plan.check(filled[0])
        for file in list(kinds.values())[1:]:
            with blamed_on(file):
                _require_same_branches(branches, plan.check(file))
        return files, path, plan, branches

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

    def _common_content(self, readers: Sequence[Jets], files: Sequence[Input]) -> Content:
        """What to carry over from the inputs, which must all have one layout."""
        found = []
        for file in files:
            with blamed_on(file):
                sources = [reader.source(file.columns) for reader in readers]
            try:
                layout = layouts.recognize(file.columns)
            except ConfigurationError:
                layout = layouts.private(file.columns)
            weights = layout.weights if self.weight is None else _as_list(self.weight)
            found.append((layout.name, sources, [*layout.identifiers, *layout.weights], weights))
            if found[-1] != found[0]:
                difference = (
                    f"is {layout.name}"
                    if layout.name != found[0][0]
                    else "has other branches for jets, event numbers or weights"
                )
                raise ConfigurationError(
                    f"the inputs have different layouts: {files[0].path} is {found[0][0]}, but {file.path} {difference}"
                )
        _, _, carried, weights = found[0]
        return Content(weights, [*carried, *_as_list(self.copy)], _as_list(self.drop), self.format == "rntuple")

    def _run_pieces(
        self, plan: Plan, pieces: Sequence[Piece], folder: str, names: Sequence[str], branches: dict[str, str]
    ) -> Counts:
        tasks = [plan.task(piece, folder, name) for piece, name in zip(pieces, names, strict=True)]
        counts: Counts = {}
        with Progress(sum(piece.end - piece.begin for piece in pieces), "entries") as progress:

            def show_progress() -> None:
                progress.update(sum(piece.done.value for piece in pieces))

            for position, outcome in workers.in_parallel(tasks, self.threads, show_progress):
                with blamed_on(pieces[position].input):
                    _require_same_branches(branches, outcome.branches)
                    if outcome.counts["Input.entries"] >= _EARLY_REVIEW_ENTRIES:
                        plan.review(outcome.counts)
                counts = {name: counts.get(name, 0) + value for name, value in outcome.counts.items()}
        plan.review(counts)
        return counts

    def _record(self, files: Sequence[Input], plan: Plan, branches: dict[str, str]) -> dict[str, Any]:
        return {
            "format_version": formats.FORMAT_VERSION,
            "versions": {
                "lundframe": __version__,
                "root": str(interpreter.root().gROOT.GetVersion()),
                "python": platform.python_version(),
                **{part: "library" if path else "interpreter" for part, path in interpreter.libraries().items()},
            },
            "inputs": [{"path": f.path, "tree": f.tree, "entries": f.entries, "id": f.id} for f in files],
            "weight": list(plan.content.weights),
            "copy": list(plan.copied.values()),
            "drop": list(plan.content.drop),
            "format": self.format,
            "chain": [
                {
                    **component.configuration(plan.context),
                    "branches": [b for b in interpreter.texts(steps[-1].branches) if b in branches],
                }
                for component, steps in plan.built
            ],
        }


def _as_list(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | os.PathLike | Component) else list(value)


def _refuse_remote_twin(path: Path, files: Sequence[Input]) -> None:
    """An input's URL may lead to the very file that the output's path does."""
    remote = {file.uuid: file for file in files if inputs.is_url(file.path)}
    if remote and path.exists():
        with suppress(InputError):
            if twin := remote.get(uuid_of(str(path))):
                raise ConfigurationError(f"the output {path} is also {twin}, and would be overwritten")


def _require_same_branches(expected: dict[str, str], found: dict[str, str]) -> None:
    for branch, kind in expected.items():
        if found.get(branch) != kind:
            raise ConfigurationError(f'"{branch}" is a {found.get(branch)} here, but a {kind} in the first input')


def _split(files: Sequence[Input], threads: int) -> list[Piece]:
    """A piece for each file with entries, and several for one that is more than a thread's share."""
    share = max(math.ceil(sum(file.entries for file in files) / threads), 1)
    pieces = []
    for file in files:
        parts = math.ceil(file.entries / share)
        edges = [file.entries * part // parts for part in range(parts + 1)] if parts else []
        pieces += [Piece(file, begin, end) for begin, end in pairwise(edges)]
    return pieces or [Piece(files[0], 0, 0)]
