"""Judges a job's counts, file by file and in total, and refuses results that are not to be trusted."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping

from lundframe.backend import interpreter
from lundframe.chain.description import Step
from lundframe.errors import ConfigurationError
from lundframe.run.plan import Counts, Plan


def added(parts: Iterable[Mapping[str, float]]) -> Counts:
    total: Counts = defaultdict(float)
    for part in parts:
        for name, count in part.items():
            total[name] += count
    return dict(total)


def review_file(plan: Plan, counts: Counts) -> None:
    """Each file is judged on its own, so that good files cannot hide a bad one."""
    for step in plan.steps:
        _ask(step, counts, of_whole_job=False)
    if plan.job.weight is None:  # a weight of the user's choice may well be 0 in all of a small file
        _review_weights(plan, counts)


def review_total(plan: Plan, counts: Counts) -> None:
    _review_weights(plan, counts)
    for step in plan.steps:
        _ask(step, counts, of_whole_job=True)


def _ask(step: Step, counts: Counts, *, of_whole_job: bool) -> None:
    values = array("d", (counts[f"{step.name}.{name}"] for name in step.description.counters))
    with interpreter.translated_errors():
        interpreter.cpp().reviewCounts(step.cpp, values.buffer_info()[0], of_whole_job)


def _review_weights(plan: Plan, counts: Counts) -> None:
    events, missing, weight = counts["Input.entries"], counts["Input.missing_weights"], " times ".join(plan.weights)
    remedy = "Set the job's weight to other columns, or to none with weight=[] or a bare --weight"
    # Where a layout's own weight is empty in every event, the sample is unweighted.
    if missing and (missing < events or plan.job.weight is not None):
        lacking = "0, as if it were never set," if plan.zero_weight_is_unset else "an empty array"
        raise ConfigurationError(
            f"the event weight {weight} is {lacking} in {missing:,.0f} of {events:,.0f} events. {remedy}"
        )
    if events and counts["Input.squared_weights"] == 0:
        raise ConfigurationError(f"the event weight {weight} is 0 in every event, and so is every sum. {remedy}")
