"""Everything that a job does before its event loop."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from lundframe.backend import subprocesses
from lundframe.chain.component import Component
from lundframe.chain.properties import as_keywords
from lundframe.chain.readers import Jets
from lundframe.errors import ConfigurationError, InputError, LundframeError, blamed_on
from lundframe.files import inputs, layouts
from lundframe.files.opening import Input, survey, uuid_of
from lundframe.progress import Progress
from lundframe.run.plan import Content, Plan
from lundframe.run.probe import proven_reading

T = TypeVar("T")


@dataclass(frozen=True)
class Decisions:
    """What a job has learnt from its first inputs, which holds wherever its pieces run."""

    reference: Input
    #: For each reader that has a source: its reading, or None if no input had a jet to show it.
    readings: Mapping[str, int | None]
    #: The type of each branch to write.
    branches: dict[str, str]


@dataclass(frozen=True)
class Part:
    """The place of a batch job among those of its submission."""

    submission: str
    number: int
    count: int
    decisions: Decisions
    #: Where jobs share a file: which of how many equal stretches of it this one reads.
    stretch: tuple[int, int] = (0, 1)


@dataclass(frozen=True)
class Request:
    """A job, as far as it can be checked without opening a file."""

    chain: Sequence[Component]
    paths: Sequence[str]
    tree: str
    output: Path
    weights: Sequence[str] | None
    identity: Sequence[str]
    copy: Sequence[str]
    drop: Sequence[str]
    rntuple: bool
    part: Part | None = None


@dataclass(frozen=True)
class Prepared:
    files: Sequence[Input]
    plan: Plan
    output: Path
    decisions: Decisions
    part: Part | None

    @property
    def branches(self) -> dict[str, str]:
        return self.decisions.branches

    def entries_of(self, file: Input) -> range:
        position, stretches = self.part.stretch if self.part else (0, 1)
        return range(file.entries * position // stretches, file.entries * (position + 1) // stretches)

    def __str__(self) -> str:
        lines = [f"input   {file.path}: {file.entries:,} entries of {file.tree}" for file in self.files]
        for component, _ in self.plan.built:
            settings = component.settings(self.plan.context)
            shown = {key: value for key, value in settings.items() if value not in ("", [])}
            lines.append(f"step    {component}: {as_keywords(shown)}")
        return "\n".join([*lines, f"output  {self.output}: {', '.join(self.branches) or 'no tree'}"])

    def require_same_branches(self, found: dict[str, str]) -> None:
        for branch, kind in self.branches.items():
            if found.get(branch) != kind:
                raise ConfigurationError(f'"{branch}" is a {found.get(branch)} here, but a {kind} in the first input')


def apart(action: Callable[[], T]) -> T:
    """In a process of its own: ROOT keeps the classes of each file that it opens, and then misreads other versions."""
    return subprocesses.isolated(
        subprocesses.Task(action, lambda cause: LundframeError(f"setting up the job crashed ({cause})"))
    )


def prepare_here(request: Request, processes: int) -> Prepared:
    """Opens the inputs from this machine."""
    with Progress(len(request.paths), "inputs opened") as progress:
        files = survey(request.paths, request.tree, processes, progress.update)
    return prepare(request, files)


def prepare(request: Request, files: Sequence[Input]) -> Prepared:
    _require_other_than_urls(request.output, files)

    # A file without entries need not even have branches.
    filled = [file for file in files if file.entries > 0] or ([] if request.part else files[:1])
    by_columns: dict[frozenset[str], Input] = {}
    for file in filled:
        by_columns.setdefault(file.columns, file)
    unchecked = list(by_columns.values())
    first = request.part.decisions.reference if request.part else unchecked.pop(0)
    readers = _readers(request)
    _require_one_layout(readers, first, unchecked)

    if request.part:
        prepared = resumed(request, files, request.part.decisions)
    else:
        readings = {
            reader.name: proven_reading(reader, filled) for reader in readers if reader.has_source(first.columns)
        }
        plan = _plan(request, first, readings)
        prepared = Prepared(files, plan, request.output, Decisions(first, readings, plan.check(first)), None)
    for file in unchecked:
        with blamed_on(file):
            prepared.require_same_branches(prepared.plan.check(file))
    return prepared


def resumed(request: Request, files: Sequence[Input], decisions: Decisions) -> Prepared:
    """The job that another process has prepared. This opens no input."""
    plan = _plan(request, decisions.reference, decisions.readings)
    return Prepared(files, plan, request.output, decisions, request.part)


def decide(request: Request) -> Decisions:
    """Opens only as many inputs as it takes to find a jet."""
    files: list[Input] = []
    while len(files) < len(request.paths):
        files += survey(request.paths[len(files) : 4 * len(files) + 1], request.tree)
        if any(file.entries for file in files):
            decisions = prepare(request, files).decisions
            if None not in decisions.readings.values():
                return decisions
    return prepare(request, files).decisions


def _readers(request: Request) -> list[Jets]:
    return [component for component in request.chain if isinstance(component, Jets)]


def _plan(request: Request, first: Input, readings: Mapping[str, int | None]) -> Plan:
    layout = _layout_as_read(_readers(request), first)
    weights = layout.weights if request.weights is None else request.weights
    # An event's number alone, without that of its run, starts again in each file.
    numbers = layout.identifiers if len(layout.identifiers) > 1 else ("Input_file", "Input_entry")
    content = Content(
        weights=[name.removesuffix("[0]") for name in weights],
        array_weights=[*layout.weights, *(name.removesuffix("[0]") for name in weights if name.endswith("[0]"))],
        identity=request.identity or numbers,
        copy=[*layout.identifiers, *layout.weights, *request.copy],
        drop=request.drop,
        rntuple=request.rntuple,
    )
    return Plan(request.chain, first.columns, {name: reading or 0 for name, reading in readings.items()}, content)


def _require_one_layout(readers: Sequence[Jets], first: Input, others: Sequence[Input]) -> None:
    layout = _layout_as_read(readers, first)
    for file in others:
        if (other := _layout_as_read(readers, file)) != layout:
            difference = (
                f"is {other.name}"
                if other.name != layout.name
                else "has other branches for jets, event numbers or weights"
            )
            raise ConfigurationError(
                f"the inputs have different layouts: {first.path} is {layout.name}, but {file.path} {difference}"
            )


def _layout_as_read(readers: Sequence[Jets], file: Input) -> layouts.Layout:
    """The file's layout, with only the collections that the chain reads."""
    with blamed_on(file):
        collections = [reader.source(file.columns) for reader in readers if reader.has_source(file.columns)]
    try:
        layout = layouts.recognize(file.columns)
    except ConfigurationError:
        layout = layouts.private(file.columns)
    return replace(layout, collections=collections)


def _require_other_than_urls(path: Path, files: Sequence[Input]) -> None:
    """An input that is given by its URL may be the very file that the output would replace."""
    remote = {file.uuid: file for file in files if inputs.is_url(file.path)}
    if remote and path.exists():
        with suppress(InputError):  # there is nothing in it to read
            if twin := remote.get(uuid_of(str(path))):
                raise ConfigurationError(f"the output {path} is also {twin}, and would be overwritten")
