"""What a job says when it ends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a node imports this module before it has chosen its libraries, and so may compile nothing yet
    from lundframe.run.plan import Branches, Counts, Plan


@dataclass(frozen=True)
class Summary:
    """The counts of a job that has run. As text, it is the cut flow that the command prints."""

    output: Path
    #: This is False if the job dropped every branch.
    has_tree: bool
    #: These go by "Step.counter", as the output stores them.
    counts: Mapping[str, float]
    #: These words go with the algorithms' counts, by the same names.
    meanings: Mapping[str, str]
    filters: Sequence[str]
    #: These components had nothing to read.
    skipped: Sequence[str]
    #: This is the time from the first event to the last.
    loop_seconds: float

    @classmethod
    def of(cls, plan: Plan, branches: Branches, counts: Counts, seconds: float) -> Summary:
        filters = [step.name for step in plan.steps if step.description.is_filter]
        path = Path(plan.job.output)
        return cls(path, bool(branches.types), counts, meanings(plan), filters, plan.context.skipped, seconds)

    def __str__(self) -> str:
        if not self.counts:
            return f"The inputs have no events. Wrote {self.output}."
        stages = ["Input", *self.filters]
        width = max(len(name.partition(".")[0]) for name in ["Cut flow", *self.counts])
        read = self.counts["Input.entries"]
        lines = [f"{'Cut flow':{width}} {'events':>12} {'kept':>7} {'sum of weights':>16}"]
        for stage in stages:
            entries, weights = self.counts[f"{stage}.entries"], self.counts[f"{stage}.weights"]
            lines.append(f"{stage:{width}} {entries:12,.0f} {entries / read if read else 1:7.1%} {weights:16.7g}")
        lines.append("")
        for name, meaning in self.meanings.items():
            if self.counts[name] or name.endswith(".jets"):
                lines.append(f"{name.partition('.')[0]:{width}} {self.counts[name]:12,.0f} {meaning}")
        if self.skipped:
            lines.append(f"The input has no truth level, so these were left out: {', '.join(self.skipped)}.")
        written = f"{'' if self.has_tree else 'the sums of '}{self.counts['Output.entries']:,.0f} events"
        return "\n".join([*lines, "", f"Wrote {written} to {self.output}; the loop took {self.loop_seconds:.2f} s."])


def meanings(plan: Plan) -> dict[str, str]:
    """The words for each count. A reader that feeds a jet finder counts events as its jets, so those are left out."""
    words = {f"{step.name}.{name}": doc for step in plan.steps for name, doc in step.description.counters.items()}
    for _, steps in plan.built:
        for step in steps[:-1]:
            del words[f"{step.name}.jets"]
    return words
