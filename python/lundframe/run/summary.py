"""What a job says when it ends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lundframe.tables import markdown_table

if TYPE_CHECKING:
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
            if self.counts.get(name) or name.endswith(".jets"):
                lines.append(f"{name.partition('.')[0]:{width}} {self.counts[name]:12,.0f} {meaning}")
        if self.skipped:
            lines.append(f"The input has no truth level, so these were left out: {', '.join(self.skipped)}.")
        written = f"{'' if self.has_tree else 'the sums of '}{self.counts['Output.entries']:,.0f} events"
        return "\n".join([*lines, "", f"Wrote {written} to {self.output}; the loop took {self.loop_seconds:.2f} s."])


@dataclass(frozen=True)
class SummaryOfSamples(Summary):
    """The counts of a job with samples, added up without their scales. Its output is their folder."""

    #: The summary of each sample, by its name.
    samples: Mapping[str, Summary]

    @classmethod
    def joining(cls, summaries: Sequence[Summary]) -> SummaryOfSamples:
        from lundframe.run import review

        return cls(
            summaries[0].output.parent,
            any(each.has_tree for each in summaries),
            review.added(each.counts for each in summaries),
            {name: words for each in summaries for name, words in each.meanings.items()},
            list(dict.fromkeys(name for each in summaries for name in each.filters)),
            list(dict.fromkeys(name for each in summaries for name in each.skipped)),
            sum(each.loop_seconds for each in summaries),
            {each.output.stem: each for each in summaries},
        )

    def __str__(self) -> str:
        return of_samples({each.output: str(each) for each in self.samples.values()})


def of_samples(texts: Mapping[Path, str]) -> str:
    """Joins the summaries of the samples' outputs, and ends with a table of their normalisations."""
    from lundframe.files import reading, samples

    blocks, rows = [], []
    for path, text in texts.items():
        sample, counts = samples.sample_of(path), reading.read_metadata(path).counts
        assert sample
        blocks.append(f"Sample {sample.name}\n{text}")
        cross_section = "data" if sample.data else f"{sample.cross_section:.5g}"
        numbers = sample.sum_of_weights, sample.scale, sample.scale * counts["Output.weights"]
        rows.append([sample.name, sample.process, cross_section, *(f"{number:.6g}" for number in numbers)])
    heads = "Sample", "Process", "Cross section (pb)", "Sum of weights", "Scale", "Yield after the filters"
    return "\n\n".join([*blocks, markdown_table(heads, rows)])


def meanings(plan: Plan) -> dict[str, str]:
    """The words for each count to show. The jets of a reader that feeds a jet finder are events, and are left out."""
    words = {
        f"{step.name}.{name}": doc
        for step in plan.steps
        for name, doc in step.description.counters.items()
        if name not in step.description.only_for_checks
    }
    for _, steps in plan.built:
        for step in steps[:-1]:
            del words[f"{step.name}.jets"]
    words["Input.missing_triggers"] = "events of inputs that lack a trigger, which is false in them"
    return words
