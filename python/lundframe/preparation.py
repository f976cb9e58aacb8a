"""Everything that a job does before its event loop."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lundframe import inputs, layouts
from lundframe.component import Component
from lundframe.errors import ConfigurationError, InputError, blamed_on
from lundframe.jets import Jets
from lundframe.plan import Content, Plan
from lundframe.probe import best_reading
from lundframe.survey import Input, survey, uuid_of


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


@dataclass(frozen=True)
class Prepared:
    files: Sequence[Input]
    plan: Plan
    output: Path
    #: The type of each branch to write.
    branches: dict[str, str]

    def __str__(self) -> str:
        lines = [f"input   {file.path}: {file.entries:,} entries of {file.tree}" for file in self.files]
        for component, _ in self.plan.built:
            settings = component.settings(self.plan.context)
            shown = [f"{key}={value!r}" for key, value in settings.items() if value not in ("", [])]
            lines.append(f"step    {component}: {', '.join(shown)}")
        return "\n".join([*lines, f"output  {self.output}: {', '.join(self.branches) or 'no tree'}"])

    def require_same_branches(self, found: dict[str, str]) -> None:
        for branch, kind in self.branches.items():
            if found.get(branch) != kind:
                raise ConfigurationError(f'"{branch}" is a {found.get(branch)} here, but a {kind} in the first input')


def prepare(request: Request) -> Prepared:
    files = survey(request.paths, request.tree)
    _refuse_remote_twin(request.output, files)

    # A file without entries need not even have branches.
    filled = [file for file in files if file.entries > 0] or files[:1]
    by_columns: dict[frozenset[str], Input] = {}
    for file in filled:
        by_columns.setdefault(file.columns, file)
    first, *unlike_it = by_columns.values()

    readers = [component for component in request.chain if isinstance(component, Jets)]
    layout = _common_layout(readers, first, unlike_it)
    weights = layout.weights if request.weights is None else request.weights
    # An event's number alone, without that of its run, starts again in each file.
    numbers = layout.identifiers if len(layout.identifiers) > 1 else ("Input_file", "Input_entry")
    content = Content(
        weights,
        request.identity or numbers,
        [*layout.identifiers, *layout.weights, *request.copy],
        request.drop,
        request.rntuple,
    )
    plan = Plan(
        request.chain,
        first.columns,
        {reader.name: best_reading(reader, filled) for reader in readers if reader.has_source(first.columns)},
        content,
    )
    prepared = Prepared(files, plan, request.output, plan.check(first))
    for file in unlike_it:
        with blamed_on(file):
            prepared.require_same_branches(plan.check(file))
    return prepared


def _common_layout(readers: Sequence[Jets], first: Input, others: Sequence[Input]) -> layouts.Layout:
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
    return layout


def _layout_as_read(readers: Sequence[Jets], file: Input) -> layouts.Layout:
    """The file's layout, with only the collections that the chain reads."""
    with blamed_on(file):
        collections = [reader.source(file.columns) for reader in readers if reader.has_source(file.columns)]
    try:
        layout = layouts.recognize(file.columns)
    except ConfigurationError:
        layout = layouts.private(file.columns)
    return replace(layout, collections=collections)


def _refuse_remote_twin(path: Path, files: Sequence[Input]) -> None:
    """An input's URL may lead to the very file that the output's path does."""
    remote = {file.uuid: file for file in files if inputs.is_url(file.path)}
    if remote and path.exists():
        with suppress(InputError):
            if twin := remote.get(uuid_of(str(path))):
                raise ConfigurationError(f"the output {path} is also {twin}, and would be overwritten")
