"""Reads a file's first entries just as a job does."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from lundframe.backend import interpreter, subprocesses
from lundframe.chain.expressions import Define
from lundframe.chain.readers import Jets
from lundframe.errors import CompilationError, ConfigurationError, InputError
from lundframe.files import opening
from lundframe.files.opening import InputFile
from lundframe.inspection.link_columns import Profile
from lundframe.inspection.preview import JET_BRANCHES, PROFILED_ENTRIES, Trial
from lundframe.job import Job
from lundframe.run import layout_detection, review
from lundframe.run.plan import Plan, Reference, event_loop

T = TypeVar("T")


@dataclass(frozen=True)
class RootPreview:
    file: InputFile

    @staticmethod
    def trees_in(path: str) -> list[str]:
        return opening.trees_in(path)

    @classmethod
    @contextmanager
    def of(cls, path: str, tree: str, friends: Sequence[str]) -> Iterator[RootPreview]:
        yield cls(opening.open_inputs([path], tree, friends=friends)[0])

    def number_types(self) -> dict[str, str]:
        types = self._query(lambda loop: {name: str(loop.numberTypeOf(name)) for name in self.file.columns})
        return {name: kind for name, kind in types.items() if kind}

    def profiles(self, types: Mapping[str, str]) -> dict[str, Profile]:
        rows = json.loads(self._query(lambda loop: str(loop.profile(interpreter.strings(types)))))
        return {
            name: Profile(types[name].count("["), *([entry[i] for entry in own] for i in range(3)))
            for name, own in zip(types, rows, strict=True)
        }

    def first_arrays(self, columns: Sequence[str]) -> list[Sequence[float]]:
        arrays = [Define(f"Array{i}", f"ROOT::RVecF({name}.begin(), {name}.end())") for i, name in enumerate(columns)]
        plan, first = Plan(Job(chain=arrays, weight=[]), Reference(self.file, {})), min(self.file.entries, 1)
        with suppress(CompilationError), layout_detection.trial(plan, replace(self.file, entries=first)) as (_, path):
            return [list(interpreter.cpp().readBranch(path, array.name)) for array in arrays]
        return []

    def try_reading(self, reader: Jets, reading: int = 0) -> Trial:
        plan = Plan(Job(chain=[reader], weight=[]), Reference(self.file, {reader.name: reading}))
        last = plan.steps[-1]
        with layout_detection.trial(plan, self.file) as (outcome, written):
            branches = {name: branch for name in JET_BRANCHES if (branch := f"{last.name}_{name}") in last.branches}
            jets = {name: list(interpreter.cpp().readBranch(written, branch)) for name, branch in branches.items()}
        try:
            review.review_file(plan, outcome.counts)
            refusal = ""
        except ConfigurationError as error:
            refusal = str(error)
        counters = {step.name: step.description.counters for step in plan.steps}
        return Trial(counters, outcome.counts, jets, int(last.cpp.lineage.identification), refusal)

    def _query(self, question: Callable[[Any], T]) -> T:
        """Asks a lundframe::EventLoop over the entries of a profile, in a subprocess."""

        def ask() -> T:
            with (
                event_loop(self.file, range(min(self.file.entries, PROFILED_ENTRIES))) as loop,
                interpreter.translated_errors(str(self.file), otherwise=InputError),
            ):
                return question(loop)

        def crashed(cause: str) -> InputError:
            return InputError(f"{self.file} is corrupt: ROOT crashed on it ({cause})")

        patience = opening.patience_with([self.file.path], opening.TIMEOUT)
        return subprocesses.in_subprocess(subprocesses.Task(ask, crashed, patience))
