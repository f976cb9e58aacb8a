"""Decides from jobs' records whether their results may be added up or compared.

A result depends on the step that made it, on every step that this one reads, directly or not, and on the filters before
it. Steps are matched by their place in that graph, so their names need not agree. `difference` is the one comparison,
and the functions that begin with `require` say which aspects count for each use.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from itertools import pairwise
from typing import Any

from lundframe.errors import ConfigurationError
from lundframe.files.formats import Record, sample_settings

Step = Mapping[str, Any]

#: A job keeps this many of its events' seeds, to see whether they repeat.
SEEDS_SAMPLED = 128
#: Events that share a seed fluctuate together. With this many per seed, the errors from replicas are 10% too large.
_MOST_EVENTS_PER_SEED = 1.2
_REMEDY = "If the difference is meant, declare it with may_differ"


class Aspect(Flag):
    """The things that a comparison can look at, beside the algorithms and their properties."""

    NONE = 0
    READERS = auto()
    FILTERS = auto()
    VARIATIONS = auto()
    WEIGHT = auto()
    #: The names and types of the branches, and the version of lundframe.
    LAYOUT_OF_OUTPUT = auto()


@dataclass(frozen=True)
class Result:
    """The result of one step of one job, or the job's whole output, as the object of a comparison."""

    #: Messages call the result by this label, which is usually the path of its file.
    label: str
    record: Record
    #: The name of the step. Without one, the result is the job's whole output.
    step: str = ""
    #: The filters before this step count. By default it is `step` itself.
    filtered_for: str = ""


def steps_of(record: Record) -> dict[str, Step]:
    return {step["name"]: step for step in record["chain"]}


def names_in(code: str) -> list[str]:
    """The names in a C++ expression, each once."""
    return list(dict.fromkeys(re.findall(r"(?<![\w.])[A-Za-z_]\w*", code)))


def owner_of(column: str, steps: Iterable[str]) -> str | None:
    """The step that defines a column, as its result or as one of its branches."""
    return max((name for name in steps if column == name or column.startswith(f"{name}_")), key=len, default=None)


def jets_of(inputs: Sequence[str], jets_input: int, earlier: Mapping[str, str | None]) -> str | None:
    """The step that numbered the jets in `inputs[jets_input]`. `earlier` has the same for each earlier step."""
    source = owner_of(inputs[jets_input], earlier) if inputs else None
    return earlier[source] if source else None


def difference(first: Result, second: Result, aspects: Aspect, may_differ: Collection[str] = ()) -> str:
    """The first way in which two results differ, as a clause, or "" if there is none.

    `may_differ` names what is not to count: a step as "Name", a property as "Name.property", or "weight".
    """
    return next(_Comparison(first, second, aspects, may_differ).differences(), "")


def require_addable(results: Sequence[Result], may_differ: Collection[str] = ()) -> None:
    """Refuses the parts of a sum, in one file or several, unless they are the same thing measured in other events."""
    require_alike(results, Aspect.READERS | Aspect.FILTERS | Aspect.VARIATIONS | Aspect.WEIGHT, may_differ)
    if "inputs" not in may_differ and (overlap := shared_input(results)):
        raise ConfigurationError(f"{overlap}, so its events would count twice")
    require_distinct_seeds(result.record["seeds"] for result in results)


def require_comparable(data: Result, simulation: Result, may_differ: Collection[str] = ()) -> None:
    """Refuses data and a simulation whose jets or events were not treated alike. Weights and variations may differ."""
    require_alike([data, simulation], Aspect.READERS | Aspect.FILTERS, may_differ)


def require_alike(results: Sequence[Result], aspects: Aspect, may_differ: Collection[str] = ()) -> None:
    """Refuses results that differ from the first one in their algorithms, or in any of `aspects`."""
    if found := _first_difference(results, aspects, may_differ):
        raise ConfigurationError(f"{found}. {_REMEDY}")


def mismatch_within(jobs: Sequence[Record]) -> str:
    """Says why the jobs in one file are not parts of a single analysis. It is "" if they are."""
    if len(jobs) == 1:
        return ""
    results = [Result("the file", job) for job in jobs]
    return _first_difference(results, Aspect.FILTERS | Aspect.VARIATIONS, ()) or shared_input(results)


def _first_difference(results: Sequence[Result], aspects: Aspect, may_differ: Collection[str]) -> str:
    compared = [results[0]]
    for result in results[1:]:
        if any(_is_same_setup(result, other) for other in compared):
            continue
        first = results[0]
        if first.label == result.label:
            first, result = replace(first, label=f"one job of {first.label}"), replace(result, label="another")
        if found := difference(first, result, aspects, may_differ):
            return found
        compared.append(result)
    return ""


def shared_input(results: Sequence[Result]) -> str:
    """Says which input's events are in two results, even as a copy under another name. It is "" if none are."""
    ranges = defaultdict(list)
    for result in results:
        for file in result.record["inputs"]:
            begin, end = file.get("begin", 0), file.get("end", file["entries"])
            if begin < end:
                ranges[file["id"], file["tree"], file["entries"]].append((begin, end, file["path"], result.label))
    for found in ranges.values():
        for (_, end, path, label), (begin, _, other_path, other_label) in pairwise(sorted(found)):
            if begin < end:
                places = f"twice in {label}" if label == other_label else f"in {label} and in {other_label}"
                return f"the input {path} is {places}" + ("" if path == other_path else f", also as {other_path}")
    return ""


def merged_seeds(samples: Iterable[Mapping[str, int]]) -> dict[str, int]:
    """Joins samples of seeds, each of which maps the smallest seeds of some events to the number that have each."""
    events: Counter[str] = Counter()
    for sample in samples:
        events.update(sample)
    return {seed: events[seed] for seed in sorted(events, key=int)[:SEEDS_SAMPLED]}


def require_distinct_seeds(samples: Iterable[Mapping[str, int]]) -> None:
    """Refuses events whose numbers repeat so often that their random numbers would be correlated."""
    events = merged_seeds(samples).values()
    if (sharing := sum(count**2 for count in events) / max(sum(events), 1)) > _MOST_EVENTS_PER_SEED:
        raise ConfigurationError(
            f"the event numbers repeat, on average {sharing:.3g} times, so different events would get the same random "
            "numbers in replicas and variations. Set the job's event_id to columns that tell events apart, such as "
            "--event-id Input_file Input_entry"
        )


def _is_same_setup(one: Result, other: Result) -> bool:
    """A quick test for the thousands of jobs of a submission, which differ only in their inputs."""
    keys = one.record.keys() - {"inputs", "part", "seeds"}
    same_step = (one.step, one.filtered_for) == (other.step, other.filtered_for)
    return same_step and all(one.record[key] == other.record.get(key) for key in keys)


def _mean_the_same(key: str, steps: Sequence[Step]) -> bool:
    """Whether a property has the same effect in two steps, even though their records may spell it differently."""
    if any(key not in step["properties"] for step in steps):  # a release without the property behaved as its default
        return any(key in step["defaults"] for step in steps)
    first, second = values = [step["properties"][key] for step in steps]
    if key == "expression":
        return "".join(first.split()) == "".join(second.split())
    # A reader that describes its own columns gives its name as the collection.
    return key == "collection" and values == [step["name"] for step in steps]


class _NotSet:
    def __repr__(self) -> str:
        return "not set"


_NOT_SET = _NotSet()


class _Comparison:
    """Walks through the steps of two results side by side, and yields a clause for each difference."""

    def __init__(self, first: Result, second: Result, aspects: Aspect, may_differ: Collection[str]) -> None:
        self._results, self._aspects = (first, second), aspects
        self._steps = steps_of(first.record), steps_of(second.record)
        declared = (name for steps in self._steps for name, step in steps.items() if step["may_differ"])
        self._may_differ = {*may_differ, *declared}
        self._agreeing: set[tuple[str, str]] = set()

    def differences(self) -> Iterator[str]:
        first, second = self._results
        if first.step:
            yield from self._of_columns(first.step, second.step)
        else:
            yield from self._of_members("step", [self._with_role(side, "reader", "column") for side in (0, 1)])
        if Aspect.FILTERS in self._aspects:
            yield from self._of_members("filter", [self._with_role(side, "filter") for side in (0, 1)], renamed=True)
        if Aspect.VARIATIONS in self._aspects:
            yield from self._of_members("variation", [self._with_role(side, "variation") for side in (0, 1)])
        if Aspect.WEIGHT in self._aspects and "weight" not in self._may_differ:
            yield from self._of_values("weight", first.record["weight"], second.record["weight"])
            for column in first.record["weight"]:
                yield from self._of_columns(column, column)
        if Aspect.LAYOUT_OF_OUTPUT in self._aspects:
            yield from self._of_outputs(first.record, second.record)

    def _with_role(self, side: int, *roles: str) -> list[str]:
        """The steps with these roles that come before the result, except for those that may differ."""
        result, names = self._results[side], list(self._steps[side])
        if last := result.filtered_for or result.step:
            names = names[: names.index(last)]
        return [name for name in names if self._steps[side][name]["role"] in roles and name not in self._may_differ]

    def _of_members(self, noun: str, names: Sequence[list[str]], *, renamed: bool = False) -> Iterator[str]:
        """Each side must have the steps of the other, in any order. With `renamed`, they may have other names."""
        for side in (0, 1):
            for name in names[side]:
                pairs = {other: (other, name) if side else (name, other) for other in names[1 - side]}
                if renamed and any(not any(self._of_steps(*pair)) for pair in pairs.values()):
                    continue
                if name in pairs:
                    yield from self._of_steps(name, name)
                else:
                    here, there = self._results[side].label, self._results[1 - side].label
                    yield f'{here} has the {noun} "{name}", but {there} does not'

    def _of_columns(self, first: str, second: str) -> Iterator[str]:
        owners = owner_of(first, self._steps[0]), owner_of(second, self._steps[1])
        if owners[0] and owners[1] and first.removeprefix(owners[0]) == second.removeprefix(owners[1]):
            yield from self._of_steps(owners[0], owners[1])
        elif not self._may_differ & {*owners}:
            yield from self._of_values("an algorithm's input", first, second)
            yield from self._of_values(f'the step that defines "{first}"', *owners)

    def _of_steps(self, *names: str) -> Iterator[str]:
        first, second = self._steps[0][names[0]], self._steps[1][names[1]]
        is_reader = first["role"] == second["role"] == "reader"
        if names in self._agreeing or (is_reader and Aspect.READERS not in self._aspects):
            return
        if not self._may_differ & {*names}:
            yield from self._of_values(f'the algorithm at the place of "{names[0]}"', first["type"], second["type"])
            yield from self._of_properties(first, second)
            if first["code"] is not None and second["code"] is not None:
                yield from self._of_values(f'the digest of the C++ behind "{names[0]}"', first["code"], second["code"])
        if first["type"] == second["type"]:
            for columns in zip(first["inputs"], second["inputs"], strict=False):
                yield from self._of_columns(*columns)
            for column in self._named_columns(first, 0):
                if column in self._named_columns(second, 1):
                    yield from self._of_columns(column, column)
        self._agreeing.add((names[0], names[1]))  # callers stop at the first difference, and so never get here

    def _named_columns(self, step: Step, side: int) -> list[str]:
        """The columns of earlier steps that an expression or a reader names in its properties."""
        if step["inputs"]:
            return []
        names = list(self._steps[side])
        earlier = names[: names.index(step["name"])]
        return [name for name in names_in(str(list(step["properties"].values()))) if owner_of(name, earlier)]

    def _of_properties(self, *steps: Step) -> Iterator[str]:
        first, second = steps
        for key in first["properties"] | second["properties"]:
            if any(key in step["neutral"] or f"{step['name']}.{key}" in self._may_differ for step in steps):
                continue
            subject = f"{first['name']}.{key}"
            if all(key in step["contents"] for step in steps):
                digests = (step["contents"][key] for step in steps)
                yield from self._of_values(f"the digest of the file of {subject}", *digests)
            elif not _mean_the_same(key, steps):
                yield from self._of_values(subject, *(step["properties"].get(key, _NOT_SET) for step in steps))

    def _of_outputs(self, *records: Record) -> Iterator[str]:
        yield from self._of_values("the version of lundframe", *(record["versions"]["lundframe"] for record in records))
        samples = [sample_settings(record) for record in records]
        for key in samples[0] | samples[1]:
            yield from self._of_values(f"the sample's {key}", *(sample.get(key) for sample in samples))
        for key in ("event_id", "copy", "drop", "format", "varied_branches"):
            yield from self._of_values(key, *(record[key] for record in records))
        first, second = ({branch for step in record["chain"] for branch in step["branches"]} for record in records)
        for branch in sorted(first ^ second):
            yield from self._of_values(f"whether {branch} is written", branch in first, branch in second)
        for name in records[0]["files"].keys() & records[1]["files"].keys():
            yield from self._of_values(f"the digest of {name}", *(record["files"][name] for record in records))

    def _of_values(self, subject: str, *values: object) -> Iterator[str]:
        first, second = self._results
        if values[0] != values[1]:
            yield f"{subject} is {values[0]!r} in {first.label}, but {values[1]!r} in {second.label}"
