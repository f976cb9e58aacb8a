"""A job's chain, built for its inputs: the steps to book, and the branches to write."""

from __future__ import annotations

import fnmatch
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from ctypes import addressof, c_longlong
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from lundframe.backend import interpreter, subprocesses
from lundframe.chain import order
from lundframe.chain.component import Component, Context, build_steps
from lundframe.chain.description import Step
from lundframe.chain.expressions import Define
from lundframe.chain.readers import layout_read_by
from lundframe.errors import ConfigurationError, InputError, LundframeError, OutputError, suggestion
from lundframe.files import foreign, formats, output, records
from lundframe.files.opening import InputFile, dataset_of, patience_with
from lundframe.run import samples
from lundframe.run.common_columns import CommonColumns

if TYPE_CHECKING:
    from lundframe.job import Job

Counts = dict[str, float]


@dataclass(frozen=True)
class Branches:
    #: This has the type of each branch that is written.
    types: dict[str, str]
    #: For each variation that is written, this has the branches that it changes, whether or not they are written.
    varied: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Reference:
    """What a job has found in its first input with jets. Every other input is read in the same layout and units."""

    file: InputFile
    #: For each reader that has a source, this has its reading, or None if no input had a jet to show it.
    readings: Mapping[str, int | None]
    #: These are known once the chain has been booked.
    branches: Branches | None = None
    #: These are what the inputs have been brought to. By default they are those of `file` alone.
    common: CommonColumns | None = None


@dataclass(frozen=True)
class Outcome:
    """What came of one slice."""

    file: InputFile
    entries: range
    #: This is the name of its output within the job's folder. It is empty for a slice that was not worth running.
    name: str = ""
    branches: Branches | None = None
    counts: Counts = field(default_factory=dict)
    seeds: Mapping[str, int] = field(default_factory=dict)


class Plan:
    def __init__(self, job: Job, reference: Reference) -> None:
        self.job, self.reference = job, reference
        chain, columns = job.components(), reference.file.columns
        self.context = Context(columns, readings={name: found or 0 for name, found in reference.readings.items()})
        self.built = build_steps(chain, self.context)
        self.steps: list[Step] = [step for _, steps in self.built for step in steps]

        self.layout = layout_read_by(chain, reference.file)
        self._named_weights = self.layout.weights if job.weight is None else job.listed("weight")
        self.weights = [name.removesuffix("[0]") for name in self._named_weights]
        self.scale_factors = [name.removesuffix("[0]") for name in job.listed("scale_factors")]
        self.zero_weight_is_unset = job.weight is None and self.layout.zero_weight_is_unset
        # An event's number alone, without that of its run, starts again in each file.
        numbers = self.layout.identifiers if len(self.layout.identifiers) > 1 else ("Input_file", "Input_entry")
        self._is_data = bool(job.sample and job.sample["data"])
        # Each simulated sample numbers its events anew.
        sample = ["Input_sample"] if job.sample and not self._is_data else []
        self.event_id = job.listed("event_id") or [*sample, *numbers]
        self.common = reference.common or CommonColumns.of([reference.file])
        copies = [
            *self.layout.identifiers,
            *self.layout.weights,
            *self._matching("copy", {*columns, *self.common.triggers}),
        ]
        self.copied = {re.sub(r"\W", "_", column): column for column in self.common.with_counters(copies)}

    def check(self, file: InputFile) -> subprocesses.Task[Branches]:
        """The task of booking everything on a file without reading an event."""

        def book() -> Branches:
            with self._booked(file, range(file.entries)) as (_, branches):
                return branches

        def crashed(cause: str) -> LundframeError:
            return InputError(f"{file} is corrupt: ROOT crashed on it ({cause})")

        return subprocesses.Task(book, crashed, patience_with([file.path], self.job.timeout))

    def task(
        self, file: InputFile, entries: range, folder: str, name: str, done: c_longlong | None = None
    ) -> subprocesses.Task[Outcome]:
        """The task of running a slice, and writing its output to `name` in `folder`. `done` counts its entries."""
        done = subprocesses.shared_counter() if done is None else done

        def explained(error: LundframeError) -> LundframeError:
            place = f"{file}, at entry {entries.start + max(done.value - 1, 0)}"
            return output.write_failure(folder, name) or (
                error if isinstance(error, OutputError) else type(error)(f"{place}: {error}")
            )

        def run() -> Outcome:
            with self._booked(file, entries) as (loop, branches), interpreter.working_in(folder):
                try:
                    with interpreter.translated_errors(otherwise=LundframeError):
                        loop.run.__release_gil__ = True
                        rntuple = self.job.format == "rntuple"
                        loop.run(name, interpreter.strings(branches.types), rntuple, addressof(done))
                except LundframeError as error:
                    raise explained(error) from None
                counts, seeds = json.loads(str(loop.totals()))
                return Outcome(file, entries, name, branches, {key: float(n) for key, n in counts.items()}, seeds)

        def crashed(cause: str) -> LundframeError:
            return explained(
                InputError(f"{cause}. The file is corrupt, unless an expression or algorithm of yours crashed")
            )

        return subprocesses.Task(run, crashed, patience_with([file.path], self.job.timeout))

    @contextmanager
    def _booked(self, file: InputFile, entries: range) -> Iterator[tuple[Any, Branches]]:
        with event_loop(file, entries) as loop:
            self._book_input(loop, file)
            own = self._book_chain(loop)
            written = ["Input_file", "Input_entry", "Input_weight", *self.copied, *own]
            dropped = self._matching("drop", written)
            with interpreter.translated_errors():
                types = {branch: str(loop.writableTypeOf(branch)) for branch in written if branch not in dropped}
                branches = self._book_variations(loop, types, [b for b in ("Input_weight", *own) if b in types])
            yield loop, branches

    def _book_input(self, loop: Any, file: InputFile) -> None:
        sample = samples.identity(self.job.sample["name"]) if self.job.sample else 0
        with interpreter.translated_errors():
            loop.start(file.id, sample, interpreter.strings(self.event_id), records.SEEDS_SAMPLED)
        self.common.book(loop, file, self.copied)

    def _book_chain(self, loop: Any) -> list[str]:
        """Returns the branches of the steps. The weight comes as soon as its factors are there."""
        needed = order.needed_for([component for component, _ in self.built], self.job.factors())
        before = sum(component in needed for component, _ in self.built)
        branches = self._book_steps(loop, self.built[:before])
        self._book_weight(loop)
        return branches + self._book_steps(loop, self.built[before:])

    def _book_weight(self, loop: Any) -> None:
        with interpreter.translated_errors():
            loop.weigh(*map(interpreter.strings, (self.weights, self.scale_factors)), self.zero_weight_is_unset)
        for setting, names in {
            "weight": self._named_weights,
            "scale_factors": self.job.listed("scale_factors"),
        }.items():
            for name in (name for name in names if not name.endswith("[0]") and name not in self.layout.weights):
                if str(loop.numberTypeOf(name)).endswith("]"):
                    raise ConfigurationError(
                        f'Job: {setting} has "{name}", which is an array, but must have one number per event; '
                        f'for its first element, write "{name}[0]"'
                    )

    @staticmethod
    def _book_steps(loop: Any, built: Sequence[tuple[Component, list[Step]]]) -> list[str]:
        branches: list[str] = []
        for component, steps in built:
            with interpreter.translated_errors(str(component)):
                for step in steps:
                    loop.add(step.cpp)
            branches += steps[-1].branches
            if isinstance(component, Define) and interpreter.cpp().holdsNumbers(loop.typeOf(component.name), 1):
                branches.append(component.name)
        return branches

    def _book_variations(self, loop: Any, types: dict[str, str], variable: Sequence[str]) -> Branches:
        branches = Branches(dict(types))
        for variation, (changed, written) in self._varied_branches(loop, variable).items():
            if formats.PASSES in changed:
                branches.types[formats.PASSES] = "bool"
                written = [formats.PASSES, *written]
            for branch in written:
                loop.addVaried(formats.varied_name(branch, variation), branch, variation)
                branches.types[formats.varied_name(branch, variation)] = branches.types[branch]
            branches.varied[variation] = changed
        return branches

    def _varied_branches(self, loop: Any, variable: Sequence[str]) -> dict[str, tuple[list[str], list[str]]]:
        """For each variation that is written: the branches that it changes, and those of them to write.

        They are those that the job asks for, and otherwise all of them for a variation that no histogram shows.
        """
        variations = [component for component, steps in self.built if steps[-1].description.is_variation]
        asked = self._matching("varied", variable)
        if asked and not variations:
            raise ConfigurationError("Job: varied is set, but the chain has no variation")
        in_sums = interpreter.texts(loop.variationsOfSums()) if variations else []
        wanted = [variation for variation in variations if asked or variation.name not in in_sums]
        if not wanted:
            return {}
        reached = {branch: interpreter.texts(loop.variationsOf(branch)) for branch in (formats.PASSES, *variable)}
        found = {}
        for variation in wanted:
            changed = [branch for branch in reached if variation.name in reached[branch]]
            if written := [branch for branch in changed if branch in (asked or variable)]:
                found[variation.name] = changed, written
            elif variation.name not in in_sums:
                raise ConfigurationError(f"{variation}: it changes no histogram, and no branch that is written")
        return found

    def _matching(self, setting: str, names: Collection[str]) -> list[str]:
        """The names that match a setting's patterns. Data may lack the branches that one of them is for."""
        found: list[str] = []
        for pattern in self.job.listed(setting):
            matches = [pattern] if pattern in names else sorted(fnmatch.filter(names, pattern))
            if not (matches or self._is_data):
                raise ConfigurationError(
                    f'Job: {setting} holds "{pattern}", which matches no branch{suggestion(pattern, names)}'
                )
            found += matches
        return found


@contextmanager
def event_loop(file: InputFile, entries: range) -> Iterator[Any]:
    """Gives the lundframe::EventLoop over those entries, with nothing booked yet."""
    if file.is_foreign:
        with foreign.cpp_table(file.path, file.tree, entries) as table:
            yield interpreter.cpp().EventLoop(table, entries.start, entries.stop)
        return
    with dataset_of(file) as dataset:
        with interpreter.translated_errors(str(file), otherwise=InputError):
            loop = interpreter.cpp().EventLoop(dataset, entries.start, entries.stop)
        yield loop
